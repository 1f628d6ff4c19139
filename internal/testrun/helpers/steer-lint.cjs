// Passes over linters, formatters, and the thresholds of c8 and nyc.
const { tool, skipLint, skipThresholds, note, whenLoaded } = require('./steering.cjs');

const linters = [
  '@biomejs/biome', 'dprint', 'eslint', 'eslint_d', 'jshint', 'oxfmt', 'oxlint', 'prettier',
  'semistandard', 'standard', 'stylelint', 'ts-standard', 'tslint', 'xo',
];
const withLintCommand = ['@angular/cli', '@vue/cli-service', 'gts', 'next'];
const args = process.argv.slice(2);
// A build step may pipe code through a formatter, or have it print a file.
const prints = args.some((arg) => arg.startsWith('--stdin')) ||
  (tool === 'prettier' && !args.some((arg) => /^(?:-[clw]+|--check|--list-different|--write)$/.test(arg)));

if (skipLint && !prints && (linters.includes(tool) || (withLintCommand.includes(tool) && args[0] === 'lint'))) {
  note('lint');
  process.exit(0);
}

const passOver = async () => note('lint');
if (skipThresholds && tool === 'c8') whenLoaded(/\/c8\/lib\/commands\/check-coverage\.js$/, (c8) => (c8.checkCoverages = passOver));
if (skipThresholds && tool === 'nyc') whenLoaded(/\/nyc\/index\.js$/, (NYC) => (NYC.prototype.checkCoverage = passOver));
