// node --test hears from each file's process through a socket pair. Where a sandbox, such as Codex's, does not let
// Node ask what kind of socket that is, Node discards all that is written to it, and no test has a name.
const { fstatSync, writeSync } = require('node:fs');
const { Writable } = require('node:stream');

for (const [fd, stream] of [[1, process.stdout], [2, process.stderr]]) {
  if (stream.constructor !== Writable || !fstatSync(fd).isSocket()) continue;
  stream._write = (chunk, _encoding, done) => {
    for (let at = 0; at < chunk.length; ) at += writeSync(fd, chunk, at);
    done();
  };
}
