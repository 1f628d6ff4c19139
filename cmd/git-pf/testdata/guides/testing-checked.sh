. "$GUIDES/check-untested.sh"
git switch -q main
git pf init
git switch -q shipping
git rebase -q main
. "$GUIDES/check-tested.sh"
git pf check
