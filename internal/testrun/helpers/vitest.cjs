// A reporter for vitest. It writes to a file, which a test's prints cannot reach.
const { note, recordFile } = require('./steering.cjs');

const outcomes = { pass: 'passed', fail: 'failed' };

function testsOf(suite, path) {
  return suite.tasks.flatMap((task) => {
    if (task.type === 'suite') return testsOf(task, task.name ? [...path, task.name] : path);
    const output = task.result?.errors?.map((error) => error.stack || error.message).join('\n');
    return { path: [...path, task.name], outcome: outcomes[task.result?.state] ?? 'skipped', output };
  });
}

module.exports = class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    note('start');
  }

  onTestRunEnd() {
    for (const file of this.vitest?.state.getFiles() ?? []) {
      if (this.vitest.projects?.some(({ config }) => config.browser?.enabled && (config.name || '') === (file.projectName || ''))) note('sandboxed');
      recordFile(file.filepath, testsOf(file, []), file.result?.state === 'fail', file.result?.errors?.[0]?.message);
    }
    this.vitest = undefined;
  }

  // Vitest 2 has only this name for it, and vitest 3 both.
  onFinished() {
    this.onTestRunEnd();
  }
};
