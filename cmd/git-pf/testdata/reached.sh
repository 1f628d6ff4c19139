# reached.sh REPOSITORY prints every object that its ledgers reach, also through tracking refs and reflogs.
set -e
cd "$1"
for ref in $(git for-each-ref --format='%(refname)' refs/pf refs/heads/pf-ledger 'refs/pf-remotes/*/pf/*/*'); do
	git rev-parse "$ref"
	git log --walk-reflogs --format=%H "$ref"
done | git rev-list --objects --no-object-names --stdin | git cat-file --batch | tr -cd '[:print:]\n'
