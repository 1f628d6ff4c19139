# host.sh merge|squash|rebase BRANCH lands a branch on origin's main as a host does.
# host.sh edit BRANCH FILE SED-SCRIPT pushes a teammate's commit.
set -e
cd ../host
git fetch -q
git switch -q --detach origin/main
onto=main
case $1 in
merge) git merge -q --no-ff -m 'Merge pull request' "origin/$2" ;;
squash) git merge -q --squash "origin/$2" && git commit -q -m 'Pull request' ;;
rebase) git switch -q --detach "origin/$2" && git rebase -q --force-rebase --no-keep-empty origin/main ;;
edit)
	git switch -q --detach "origin/$2"
	edited=$(sed "$4" "$3")
	printf '%s\n' "$edited" >"$3"
	git commit -q -a -m "fix: edit $3"
	onto=$2
	;;
esac
git push -q origin "HEAD:$onto"
