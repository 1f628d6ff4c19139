// Tells the processes of tests from those that start runners, and keeps the preload in the latter's children.
const { ChildProcess } = require('node:child_process');
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');
const { only, root, script, tool, enterTests, isWanted, note, takeProcess, within } = require('./steering.cjs');

// node --test starts a process for each file. One that ends at once is a file without tests.
if (process.env.NODE_TEST_CONTEXT && only && !isWanted(script)) {
  note('narrowed');
  process.exit(0);
}

const standIn = path.join(__dirname, 'node');
const withStandIn = (dirs) => [standIn, ...dirs.split(path.delimiter).filter((dir) => dir !== standIn)].join(path.delimiter);
const read = (name) => readFileSync(path.join(__dirname, name), 'utf8');

// A script may set NODE_OPTIONS anew, and yarn puts a node of its own first on the PATH.
function keepPreload() {
  const hasStandIn = existsSync(standIn);
  if (hasStandIn && process.env.PATH) process.env.PATH = withStandIn(process.env.PATH);
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    if (options.envPairs?.includes(`GIT_PF_STEERING=${path.basename(__dirname)}`)) {
      options.envPairs = options.envPairs.map((pair) => {
        const [, name, value] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
        if (name === 'PATH' && hasStandIn) return `PATH=${withStandIn(value)}`;
        if (name !== 'NODE_OPTIONS' || value.includes(path.basename(__dirname))) return pair;
        return `NODE_OPTIONS=${[read('kept-NODE_OPTIONS'), value, read('added-NODE_OPTIONS')].join(' ').trim()}`;
      });
    }
    return spawn.call(this, options);
  };
}

const isProjectScript = !tool && within(root, script) && !within(path.join(root, '.yarn'), script) && !process.execArgv.includes('--test');
if (process.env.NODE_TEST_CONTEXT) takeProcess();
else if (isProjectScript) enterTests();
else if (process.env.GIT_PF_STEERING) keepPreload();
