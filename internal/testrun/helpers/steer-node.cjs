// node --test starts a process for each file. One that ends at once is a file without tests.
const { existsSync } = require('node:fs');
const path = require('node:path');
const { only, root, script, tool, enterTests, isWanted, note, within } = require('./steering.cjs');

if (process.env.NODE_TEST_CONTEXT && only && !isWanted(script)) {
  note('narrowed');
  process.exit(0);
}

const otherRunners = ['ava', 'jasmine', 'qunit', 'tap', 'tape', 'uvu', 'playwright', '@playwright/test', 'react-scripts'];
const isProjectScript = !tool && within(root, script) && !within(path.join(root, '.yarn'), script) && !process.execArgv.includes('--test');
const standIn = path.join(__dirname, 'keep-NODE_OPTIONS');
if (process.env.NODE_TEST_CONTEXT || isProjectScript || otherRunners.includes(tool)) {
  enterTests();
} else if (process.env.PATH && existsSync(standIn) && !process.env.PATH.includes(standIn)) {
  // This may be npm, whose script may set NODE_OPTIONS anew.
  process.env.PATH = standIn + path.delimiter + process.env.PATH;
}
