// Has jest run once and name its tests, narrows the files that it has found, and passes over its coverage thresholds.
// It goes by jest's modules, since react-scripts, nx and others run jest inside their own process.
const { names, only, skipThresholds, isWanted, note, recordFile, takeProcess, whenLoaded, wrapExport } = require('./steering.cjs');

const core = /\/@jest\/core\/build\/(?:index|jest)\.js$/;
let running = false;
let narrowing = false;

function narrow({ SearchSource }) {
  const search = SearchSource?.prototype;
  const find = search?.getTestPaths;
  if (!find) return;
  search.getTestPaths = async function (...args) {
    const found = await find.apply(this, args);
    if (!narrowing) return found;
    const tests = found.tests.filter((test) => isWanted(test.path));
    if (tests.length < found.tests.length) note('narrowed');
    return { ...found, tests };
  };
}

function passOverThresholds({ CoverageReporter }) {
  CoverageReporter.prototype._checkThreshold = function () {
    if (this._globalConfig.coverageThreshold) note('lint');
  };
}

const runOnce = (runCLI) => async (argv, ...rest) => {
  const giveBack = takeProcess();
  if (!giveBack) return runCLI(argv, ...rest);
  if (names) note('start');
  running = true;
  narrowing = Boolean(only) && !argv.shard; // a shard of fewer files is another shard
  try {
    return await runCLI({ ...argv, watch: false, watchAll: false, ...(narrowing && { passWithNoTests: true }) }, ...rest);
  } finally {
    running = narrowing = false;
    giveBack();
  }
};

// Each file's result is added to the run's, whichever reporters there are.
const recordToo = (addResult) => (all, file) => {
  if (running) {
    const tests = file.testResults.map((test) => ({
      path: [...test.ancestorTitles.filter(Boolean), test.title],
      outcome: ['passed', 'failed'].includes(test.status) ? test.status : 'skipped',
      output: test.failureMessages?.join('\n'),
    }));
    recordFile(file.testFilePath, tests, Boolean(file.testExecError), file.failureMessage ?? file.testExecError?.message);
  }
  return addResult(all, file);
};

if (!process.env.NODE_TEST_CONTEXT) {
  wrapExport(core, 'runCLI', runOnce);
  if (names) wrapExport(/\/@jest\/test-result\/build\/index\.js$/, 'addResult', recordToo);
  if (only) whenLoaded(core, narrow);
  if (skipThresholds) whenLoaded(/\/@jest\/reporters\/build\/index\.js$/, passOverThresholds);
}
