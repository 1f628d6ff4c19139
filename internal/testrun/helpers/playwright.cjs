// A reporter for Playwright Test. It writes to a file, which a test's prints cannot reach.
const { clip, note, record } = require('./steering.cjs');

const explain = (error) => error.stack || error.message || error.value;

function outcomeOf(test) {
  if (test.outcome() === 'unexpected') return 'failed';
  return test.outcome() === 'skipped' || test.expectedStatus !== 'passed' ? 'skipped' : 'passed';
}

module.exports = class Reporter {
  constructor() {
    delete process.env.PW_TEST_REPORTER;
    this.errors = [];
    note('start');
  }

  printsToStdio() {
    return false;
  }

  onBegin(_, root) {
    this.root = root;
  }

  onStepBegin(_test, _result, { category, title }) {
    if (category === 'fixture' ? /\bbrowser\b/.test(title) : category === 'pw:api' && /^(?:\w+\.)?(?:launch|connect)/i.test(title)) this.sandboxed = true;
  }

  onError(error) {
    this.errors.push(error);
  }

  // Only now is it known how the retries ended.
  onEnd() {
    if (this.sandboxed) note('sandboxed');
    const tests = this.root?.allTests() ?? [];
    for (const test of tests) {
      // A helper may declare the test; the file that was loaded holds it.
      let file = test.parent;
      while (file.parent.parent?.parent) file = file.parent;
      const [, project, , ...titles] = test.titlePath();
      record({
        kind: 'test', file: file.location.file, path: [project, ...titles].filter(Boolean), outcome: outcomeOf(test),
        flaky: test.outcome() === 'flaky', output: clip(test.results.at(-1)?.errors.map(explain).join('\n')),
      });
    }
    for (const error of this.errors.filter(({ message }) => !/^Error: No tests found/.test(message))) {
      record({ kind: tests.length === 0 && error.location ? 'unbuilt' : 'crash', file: error.location?.file, output: clip(explain(error)) });
    }
  }
};
