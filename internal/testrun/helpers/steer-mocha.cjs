// Has mocha run once and name its tests, beside its own reporter, and narrows it.
const { names, only, tool, clip, isWanted, note, record, takeProcess, whenLoaded } = require('./steering.cjs');

// Every file is loaded first: any of them may have hooks or set-up that the others need.
function narrow(root) {
  if (root.hasOnly?.()) root.filterOnly();
  const before = root.total();
  const stays = (item) => !item.file || isWanted(item.file);
  root.tests = root.tests.filter(stays);
  root.suites = root.suites.filter(stays);
  if (root.total() < before) note('narrowed');
}

const explain = (error) => clip(error?.stack || error?.message || error);

// The tests that a failed set-up keeps from running.
function heldUpBy(hook, runner) {
  const tests = [];
  if (/^"before /.test(hook.title)) hook.parent?.eachTest?.((test) => tests.push(test));
  return tests.filter((test) => test.file && !test.state && !test.isPending() && test.fullTitle().search(runner._grep) >= 0 !== Boolean(runner._invert));
}

function listen(runner) {
  const report = (outcome) => (item, error) => {
    const tests = item.type === 'hook' ? heldUpBy(item, runner) : [item].filter((test) => test.file);
    if (tests.length === 0) note('crash');
    for (const test of tests) record({ kind: 'test', file: test.file, path: test.titlePath(), outcome, output: explain(error) });
  };
  runner.on('pass', report('passed'));
  runner.on('fail', report('failed'));
  runner.on('pending', report('skipped'));
}

let fromCommandLine = false; // which has taken the process, before it loads the files

function steerRunner(Runner, narrows) {
  const run = Runner?.prototype?.run;
  if (!run) return;
  Runner.prototype.run = function (...args) {
    const giveBack = fromCommandLine ? () => {} : takeProcess();
    if (!giveBack) return run.apply(this, args);
    fromCommandLine = false;
    this.once('end', giveBack);
    if (names) {
      note('start');
      listen(this);
    }
    if (narrows) narrow(this.suite);
    if (only && this._opts) this._opts.failZero = false;
    return run.apply(this, args);
  };
}

function steerCommandLine(helpers) {
  const { runMocha } = helpers;
  helpers.runMocha = async (mocha, options) => {
    if (!takeProcess()) return runMocha(mocha, options);
    fromCommandLine = true;
    let loading;
    mocha.suite.on('pre-require', (_, file) => (loading = file));
    mocha.suite.on('post-require', () => (loading = undefined));
    try {
      return await runMocha(mocha, { ...options, watch: false });
    } catch (error) {
      if (names && loading) record({ kind: 'unbuilt', file: loading, output: explain(error) });
      throw error;
    }
  };
}

// A project's own script may be a test that runs mocha on a fixture.
if (tool) {
  whenLoaded(/\/mocha\/lib\/cli\/run-helpers\.c?js$/, steerCommandLine);
  whenLoaded(/\/mocha\/lib\/mocha\.c?js$/, (Mocha) => steerRunner(Mocha.Runner, only));
  whenLoaded(/\/mocha\/lib\/nodejs\/parallel-buffered-runner\.c?js$/, (Runner) => steerRunner(Runner, false));
}
