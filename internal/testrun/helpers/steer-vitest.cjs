// Has vitest run once and name its tests, narrows it, and passes over its coverage thresholds, by changing its arguments.
const { readdirSync, readFileSync } = require('node:fs');
const path = require('node:path');
const { names, only, tool, skipThresholds, note, takeProcess } = require('./steering.cjs');

const takesValue = /^(?:-[crt]|--(?:config|root|dir|project|reporter|outputFile(?:\.[\w-]+)?|pool|environment|mode|exclude|testNamePattern|testTimeout|retry|bail|m(?:ax|in)Workers))$/;
const takesNone = /=|^--(?:run|globals|coverage|typecheck|silent|passWithNoTests|no-.*)$/;

// Vitest runs what any filter matches, so the command's own are replaced, where they surely match the wanted files.
function narrow(args) {
  const command = args[0] === 'run' ? ['run'] : [];
  const flags = [];
  const filters = [];
  for (let at = command.length; at < args.length; at++) {
    const arg = args[at];
    if (arg === '--' || arg === 'related' || /^--(?:shard|changed)/.test(arg)) return args;
    if (takesValue.test(arg) && at + 1 < args.length) flags.push(arg, args[++at]);
    else if (arg.startsWith('-')) flags.push(arg);
    else if (args[at - 1]?.startsWith('-') && !takesNone.test(args[at - 1])) return args;
    else filters.push(path.resolve(arg));
  }
  if (filters.length > 0 && !only.every((file) => filters.some((filter) => file === filter || file.startsWith(filter + path.sep)))) return args;
  note('narrowed');
  return [...command, ...only, ...flags.filter((flag) => !flag.startsWith('--passWithNoTests')), '--passWithNoTests'];
}

// No flag lifts every kind of threshold, so coverage is turned off where there is one.
function withoutThresholds(args) {
  const configs = readdirSync('.').filter((name) => /^vite(?:st)?\..*config.*\.[cm]?[jt]s$/.test(name));
  const settings = [...args, ...configs.map((name) => readFileSync(name, 'utf8'))].join(' ');
  const turnsOn = /^--coverage(?:\.enabled)?(?:=true)?$/;
  if (!settings.includes('thresholds') || !(args.some((arg) => turnsOn.test(arg)) || /enabled:\s*true/.test(settings))) return args;
  note('lint');
  return [...args.filter((arg) => !turnsOn.test(arg)), '--coverage.enabled=false'];
}

// Vitest takes no flags after "--".
function withFlags(args, ...flags) {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.slice(0, end), ...flags, ...args.slice(end)];
}

function once(args) {
  const rest = args.filter((arg) => !/^(?:-w|--(?:watch|run)(?:=true)?)$/.test(arg));
  return withFlags(['watch', 'dev'].includes(rest[0]) ? ['run', ...rest.slice(1)] : rest, '--run');
}

function named(args) {
  const shown = args.some((arg) => /^--reporter(?:=|$)/.test(arg)) ? [] : ['--reporter=default'];
  return withFlags(args, ...shown, `--reporter=${path.join(__dirname, 'vitest.cjs')}`);
}

if (tool === 'vitest' && takeProcess() && !['bench', 'init', 'list'].includes(process.argv[2])) {
  let args = once(process.argv.slice(2));
  if (only) args = narrow(args);
  if (skipThresholds) args = withoutThresholds(args);
  process.argv.splice(2, Infinity, ...(names ? named(args) : args));
}
