// Stands in for a Gitea while record.sh runs: it serves a bare repository, and one pull request whose
// request for changes is dismissed once it has been read. It prints its port.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const bare = process.argv[2];
const git = (...args) => execFileSync('git', ['-C', bare, ...args], { encoding: 'utf8' }).trim();
const repo = { id: 1, full_name: 'owner/shop' };
const reviewer = { id: 2, login: 'reviewer' };
let branch;
let reads = 0;

function answer(method, path, body) {
  if (method === 'POST') branch = JSON.parse(body).head;
  if (!branch) return [];
  const tip = git('rev-parse', branch);
  if (path.endsWith('/permission')) return { permission: 'write', user: reviewer };
  if (path.endsWith('/comments')) return [{ id: 1, path: 'limit.txt', position: 1, body: 'Say which files' }];
  if (path.endsWith('/reviews')) {
    return [{
      id: 1, user: reviewer, state: 'REQUEST_CHANGES', body: 'Too short', commit_id: tip,
      submitted_at: new Date(), comments_count: 1, dismissed: reads++ > 0,
    }];
  }
  return {
    number: 1, html_url: 'https://git.example.com/owner/shop/pulls/1', state: 'open', user: { id: 1, login: 'author' },
    head: { label: branch, sha: tip, repo }, base: { label: 'main', repo },
  };
}

const server = require('node:http').createServer(async (request, response) => {
  const { pathname: path, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const body = await require('node:stream/consumers').text(request);
  if (path === '/stop') return response.end(() => process.exit());
  if (path.startsWith('/api/')) {
    response.setHeader('Content-Type', 'application/json');
    return response.end(JSON.stringify(searchParams.get('page') > 1 ? [] : answer(request.method, path, body)));
  }
  git('update-server-info');
  fs.readFile(path.replace('/owner/shop.git', bare), (error, file) => response.writeHead(error ? 404 : 200).end(file));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
