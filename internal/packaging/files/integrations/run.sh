#!/bin/sh
# Runs the git pf that this commit pins. The first run installs it here, in the hook manager's own copy.
set -eu
here=$(dirname -- "$0")
prefix=$here/.installed/<<%.Version%>>
[ -x "$prefix/bin/git-pf" ] || sh "$here/install.sh" "$prefix" >/dev/null
exec "$prefix/bin/git-pf" "$@"
