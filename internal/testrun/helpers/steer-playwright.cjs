// Has Playwright Test run once and name its tests, beside its own reporters, and narrows it.
const path = require('node:path');
const { names, only, tool, note, takeProcess } = require('./steering.cjs');

const takesValue = /^(?:-[cgj]|--(?:config|grep|grep-invert|workers|reporter|retries|timeout|trace|output|max-failures))$/;

// Playwright runs what any filter matches, so a command with filters of its own runs whole.
function narrow(args) {
  const mayFilter = (arg, at) => !arg.startsWith('-') && !takesValue.test(args[at - 1]) && args[at - 1] !== '--project';
  if (args.some(mayFilter) || args.some((arg) => /^--(?:$|shard|last-failed|only-changed)/.test(arg))) return args;
  note('narrowed');
  return [...only.map((file) => `${file.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`), ...args, '--pass-with-no-tests'];
}

if (['playwright', '@playwright/test'].includes(tool) && process.argv[2] === 'test' && takeProcess()) {
  delete process.env.PWTEST_WATCH;
  if (names) process.env.PW_TEST_REPORTER = path.join(__dirname, 'playwright.cjs');
  const args = process.argv.slice(3).filter((arg) => arg !== '--ui');
  process.argv.splice(3, Infinity, ...(only ? narrow(args) : args));
}
