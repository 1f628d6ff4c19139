// Keeps a copy of what the other runners print: a task runner's prefixes, or a formatter, would spoil their TAP.
const { appendFileSync } = require('node:fs');
const path = require('node:path');
const { names, tool, takeProcess, whenLoaded } = require('./steering.cjs');

function copyOutput() {
  if (!takeProcess() || !names) return;
  const name = `printed-${process.pid}`;
  const copy = (text) => appendFileSync(path.join(__dirname, name), text);
  copy('');
  appendFileSync(path.join(__dirname, 'printed.runs'), `${name} ${process.cwd()}\n`);
  const { write } = process.stdout;
  process.stdout.write = function (text, ...rest) {
    copy(text);
    return write.call(this, text, ...rest);
  };
}

if (['ava', 'jasmine', 'qunit', 'tap', 'tape', 'uvu'].includes(tool)) copyOutput();
else whenLoaded(/\/node_modules\/tape\/index\.js$/, copyOutput);
