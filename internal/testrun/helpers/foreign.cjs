// Tells of code that is loaded from the user's folder. Runners with loaders of their own all read through fs.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { outside, root, script, note, real, whenLoaded, within } = require('./steering.cjs');

const code = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee|wasm)$/;
const installed = /(?:^|\/)(?:node_modules|site-packages|\.yarn|\.git)\//;
const { existsSync } = fs;
const seen = new Set();

function loaded(name) {
  if (seen.has(name)) return;
  seen.add(name);
  if (name.includes(`${path.sep}node_modules${path.sep}`) && !within(outside, name)) return; // loaders have followed links by now
  const file = real(path.resolve(name));
  if (!within(outside, file) || within(root, file) || within(__dirname, file) || !existsSync(file)) return;
  const relative = path.relative(outside, file).replaceAll(path.sep, '/');
  if (!installed.test(relative)) note('foreign', relative);
}

function watch(owner, name) {
  owner[name] = new Proxy(owner[name], {
    apply(read, self, args) {
      const file = args[0]?.protocol === 'file:' ? fileURLToPath(args[0].href) : args[0];
      if (typeof file === 'string' && code.test(file)) loaded(file);
      return Reflect.apply(read, self, args);
    },
  });
}

if (outside) {
  if (path.isAbsolute(script)) loaded(script);
  whenLoaded(/./, (_, file) => loaded(file));
  watch(fs, 'readFileSync');
  watch(fs, 'readFile');
  watch(fs.promises, 'readFile');
  Module.syncBuiltinESMExports();
}
