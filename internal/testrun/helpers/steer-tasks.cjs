// Keeps task runners from replaying a result, where no variable does.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { tool } = require('./steering.cjs');

// Wireit passes over a script whose fingerprint is that of its last run.
if (tool === 'wireit') {
  const { readFile } = fs.promises;
  fs.promises.readFile = (file, ...rest) => readFile(/[\\/]\.wireit[\\/].*[\\/]fingerprint$/.test(file) ? `${file}.none` : file, ...rest);
  syncBuiltinESMExports();
}

// Turbo refuses --cache beside TURBO_FORCE.
if (tool === 'turbo') {
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : Infinity;
  const at = process.argv.findIndex((arg) => /^--cache(?:=|$)/.test(arg));
  if (at > 0 && at < end) process.argv.splice(at, process.argv[at] === '--cache' ? 2 : 1);
}
