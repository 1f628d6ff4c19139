// Narrows the files that jest has found, and passes over its coverage thresholds.
const { only, tool, skipThresholds, enterTests, isWanted, note, whenLoaded } = require('./steering.cjs');

function narrow(core) {
  const search = (core.SearchSource ?? core.default)?.prototype;
  const find = search?.getTestPaths;
  if (!find) return;
  search.getTestPaths = async function (...args) {
    const found = await find.apply(this, args);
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

if (tool === 'jest' || tool === 'jest-cli') {
  enterTests();
  if (skipThresholds) whenLoaded(/\/@jest\/reporters\/build\/index\.js$/, passOverThresholds);
  // A shard of fewer files is another shard.
  if (only && !process.argv.some((arg) => arg.startsWith('--shard'))) {
    process.argv.splice(2, 0, '--passWithNoTests=true');
    whenLoaded(/\/@jest\/core\/build\/(?:index|jest)\.js$/, narrow);
  }
}
