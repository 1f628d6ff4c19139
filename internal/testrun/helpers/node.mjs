// A reporter for node:test. It writes to a file, which a test's prints cannot reach.
import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import steering from './steering.cjs';

const events = new URL('events.jsonl', import.meta.url);
const record = (event) => appendFileSync(events, JSON.stringify(event) + '\n');

// Runners that the tests start are not part of the suite.
steering.dropAdditions();
if (!steering.adjusted) steering.enterTests(); // or else each file's process does

export default async function* report(source) {
  steering.note('start');
  const path = [];
  const stderr = new Map();
  const loaded = new Set();
  let outermost;
  for await (const { type, data } of source) {
    let file = data?.entryFile ?? data?.file ?? process.argv[1] ?? '';
    file = file.startsWith('file:') ? fileURLToPath(file) : resolve(file);
    if (type === 'test:stdout' || type === 'test:stderr') {
      if (type === 'test:stderr') stderr.set(file, ((stderr.get(file) ?? '') + data.message).slice(-8000));
      yield data.message;
    } else if (type === 'test:diagnostic') {
      yield `${data.message}\n`;
    } else if (type === 'test:start') {
      path.length = data.nesting;
      path.push(data.name);
      if (data.nesting === 0) outermost = file;
    } else if (type === 'test:pass' || type === 'test:fail') {
      file = outermost ?? file;
      const error = data.details?.error;
      const excused = [data.skip, data.todo, data.expectFailure && type === 'test:pass'].some((mark) => mark !== undefined && mark !== false);
      const failed = type === 'test:fail' && !excused;
      const output = failed && error?.failureType !== 'subtestsFailed' ? inspect(error?.cause ?? error).slice(0, 8000) : '';
      if (data.nesting === 0 && resolve(data.name) === file) {
        // The file itself: it has no tests, or its process failed.
        if (error?.signal === 'SIGKILL') record({ kind: 'killed' });
        else if (failed) record({ kind: loaded.has(file) ? 'crash' : 'unbuilt', file, output: stderr.get(file) ?? output });
      } else if (data.details?.type === 'suite') {
        // A hook's failure is also told through the tests that it cancelled.
        if (output && error?.failureType === 'testCodeFailure') record({ kind: 'unbuilt', file, output });
        else if (output) record({ kind: 'crash' });
      } else {
        loaded.add(file);
        const outcome = excused ? 'skipped' : failed ? 'failed' : 'passed';
        record({ kind: 'test', file, path: [...path.slice(0, data.nesting), data.name], outcome, output });
      }
      yield `${failed ? '✖' : excused ? '-' : '✔'} ${data.name}\n${output && output + '\n'}`;
    }
  }
}
