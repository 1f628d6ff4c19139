// Narrows mocha once every file is loaded: any of them may have hooks or set-up that the others need.
const { only, tool, enterTests, isWanted, note, whenLoaded } = require('./steering.cjs');

function narrow(root) {
  if (root.hasOnly?.()) root.filterOnly();
  const before = root.total();
  const stays = (item) => !item.file || isWanted(item.file);
  root.tests = root.tests.filter(stays);
  root.suites = root.suites.filter(stays);
  if (root.total() < before) note('narrowed');
}

if (tool === 'mocha') {
  whenLoaded(/\/mocha\/lib\/runner\.c?js$/, (Runner) => {
    const run = Runner.prototype?.run;
    if (!run) return;
    Runner.prototype.run = function (...args) {
      enterTests();
      if (only) narrow(this.suite);
      if (only && this._opts) this._opts.failZero = false;
      return run.apply(this, args);
    };
  });
}
