#!/bin/sh
# Hands an event of Claude Code, whose name is $1, to git pf. The plugin is on in all of a user's folders.
told=${CLAUDE_PLUGIN_DATA:+$CLAUDE_PLUGIN_DATA/told-to-install}

if command -v git-pf >/dev/null 2>&1; then
	[ -e "$told" ] && rm -f "$told"
	export GIT_PF_PLUGIN=1
	exec git-pf agent hook --host claude
fi

cat >/dev/null
[ "$1" = SessionStart ] && [ ! -e "$told" ] && git rev-parse --git-dir >/dev/null 2>&1 || exit 0
[ -n "$told" ] && mkdir -p "$CLAUDE_PLUGIN_DATA" 2>/dev/null && touch "$told" 2>/dev/null
echo '{"systemMessage":"The git-pf plugin checks nothing until the program git-pf is on PATH. In a clone of its repository, run: go install ./cmd/git-pf (docs/install.md there has the packages)."}'
