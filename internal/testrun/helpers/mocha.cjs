// A reporter for mocha. It writes to a file, which a test's prints cannot reach.
const { appendFileSync } = require('node:fs');
const { join } = require('node:path');

const record = (event) => appendFileSync(join(__dirname, 'events.jsonl'), JSON.stringify(event) + '\n');

module.exports = function Reporter(runner) {
  const report = (outcome) => (test, error) => {
    const output = error ? String(error.stack || error.message || error).slice(0, 8000) : '';
    if (test.type === 'hook' || !test.file) record({ kind: 'crash' });
    else record({ kind: 'test', file: test.file, path: test.titlePath(), outcome, output });
    process.stdout.write(`${outcome}: ${test.fullTitle()}\n${output && output + '\n'}`);
  };
  record({ kind: 'start' });
  runner.on('pass', report('passed'));
  runner.on('fail', report('failed'));
  runner.on('pending', report('skipped'));
};
