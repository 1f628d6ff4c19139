// What the helpers that Node preloads have in common.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const settings = require('./steering.json');

const { appendFileSync, realpathSync } = fs; // before any test replaces them
const note = (kind, file) => appendFileSync(path.join(__dirname, 'events.jsonl'), JSON.stringify({ kind, file }) + '\n');
const within = (folder, file) => file.startsWith(folder + path.sep);

function real(file) {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

const script = process.argv[1] ? real(process.argv[1]) : '';
const wanted = new Set(settings.only?.map(real));

module.exports = {
  ...settings,
  note,
  real,
  script,
  within,
  steers: process.env.GIT_PF_STEERING === path.basename(__dirname) && require('node:worker_threads').isMainThread,
  // The installed package whose program this process runs.
  tool: /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(script.replaceAll(path.sep, '/'))?.[1],
  isWanted: (file) => wanted.has(real(file)),
  // A part of the tests cannot reach a coverage threshold either.
  skipThresholds: settings.skipLint || wanted.size > 0,

  // What this process starts from now on is started by tests.
  enterTests() {
    delete process.env.GIT_PF_STEERING;
    if (process.env.PATH) process.env.PATH = process.env.PATH.split(path.delimiter).filter((dir) => !within(__dirname, real(dir))).join(path.delimiter);
  },

  whenLoaded(pattern, patch) {
    const { load } = Module.prototype;
    Module.prototype.load = function (file) {
      const result = load.apply(this, arguments);
      if (pattern.test(file.replaceAll(path.sep, '/'))) patch(this.exports, file);
      return result;
    };
  },
};
