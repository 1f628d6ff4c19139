// What the helpers that Node preloads have in common.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const settings = require('./steering.json');

const { appendFileSync, realpathSync } = fs; // before any test replaces them
const { stringify } = JSON;
const record = (event) => appendFileSync(path.join(__dirname, 'events.jsonl'), stringify(event) + '\n');
const note = (kind, file) => record({ kind, file, copied: kind === 'start' ? copyTAP() : undefined });
const clip = (text) => String(text ?? '').slice(0, 8000);
const within = (folder, file) => file.startsWith(folder + path.sep);

function real(file) {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

// What a runner and its tests print is no other program's TAP.
let copying = false;
function copyTAP() {
  for (const stream of copying ? [] : [process.stdout, process.stderr]) {
    const { write } = stream;
    stream.write = function (chunk, ...rest) {
      const text = chunk instanceof Uint8Array ? Buffer.from(chunk).toString() : String(chunk);
      if (/ok\b|1\.\.\d|TAP version|Bail out!/i.test(text)) appendFileSync(path.join(__dirname, `shown-${process.pid}`), `${text}\n`);
      return write.call(this, chunk, ...rest);
    };
  }
  return (copying = true);
}

const script = process.argv[1] ? real(process.argv[1]) : '';
const wanted = new Set(settings.only?.map(real));

const { env } = process;
const run = path.basename(__dirname);
const additions = () => Object.entries(require('./additions.json'));

// Turbo hands its tasks only the variables that it knows.
if (env.TURBO_HASH && !env.GIT_PF_STEERING && env.PATH?.includes(path.join(__dirname, 'steering'))) {
  env.GIT_PF_STEERING = run;
  for (const [name, value] of additions()) env[name] ??= value;
}

// The process of one file of node --test is steered too. What it starts is not.
const marks = settings.testMarks.filter((name) => env[name] && !(name === 'NODE_TEST_CONTEXT' && settings.adjusted));

// What this process starts from now on is started by tests.
function enterTests() {
  delete env.GIT_PF_STEERING;
  if (env.PATH) env.PATH = env.PATH.split(path.delimiter).filter((dir) => !within(__dirname, dir) && !within(__dirname, real(dir))).join(path.delimiter);
}

function dropAdditions() {
  for (const [name, value] of additions()) {
    env[name] = (env[name] ?? '').replace(value, '').trim();
    if (!env[name]) delete env[name];
  }
}

function whenLoaded(pattern, patch) {
  const { load } = Module.prototype;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    if (pattern.test(file.replaceAll(path.sep, '/'))) patch(this.exports, file, this);
    return result;
  };
}

let busy = false;

module.exports = {
  ...settings,
  clip,
  dropAdditions,
  enterTests,
  note,
  real,
  record,
  script,
  whenLoaded,
  within,
  steers: env.GIT_PF_STEERING === run && marks.length === 0 && require('node:worker_threads').isMainThread,
  // The installed package whose program this process runs.
  tool: /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(script.replaceAll(path.sep, '/'))?.[1],
  isWanted: (file) => wanted.has(real(file)),
  // A part of the tests cannot reach a coverage threshold either.
  skipThresholds: settings.skipLint || wanted.size > 0,

  // Gives this process to a runner, and returns the function that gives it back. A runner that gets none was started by a test.
  takeProcess() {
    if (busy) return undefined;
    busy = true;
    enterTests();
    dropAdditions();
    return () => (busy = false);
  },

  // Bundlers export through getters that cannot be replaced, so the module gets a copy.
  wrapExport(pattern, name, wrap) {
    whenLoaded(pattern, (exported, _, module) => {
      if (typeof exported[name] !== 'function') return;
      const wrapped = { value: wrap(exported[name]), enumerable: true, writable: true };
      module.exports = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(exported), [name]: wrapped });
    });
  },

  // Records a file's tests, and a failure of the file that none of them explains.
  recordFile(file, tests, failed, message) {
    for (const test of tests) record({ ...test, kind: 'test', file, output: clip(test.output) });
    if (!failed || tests.some((test) => test.outcome === 'failed')) return;
    const isEmpty = /must contain at least one test|No test suite found in file/.test(message);
    record({ kind: tests.length > 0 || isEmpty ? 'crash' : 'unbuilt', file, output: clip(message) });
  },
};
