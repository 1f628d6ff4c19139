# Writes a story's ledger by hand, as git pf would not.
#   forge.sh ID edit SED-SCRIPT   rewrites every event
#   forge.sh ID drop PATTERN      leaves out the events that match
#   forge.sh ID append FILE       adds an event
set -e
ref=refs/pf/stories/$1

# write LIKE [PARENT] stores stdin as an event, with the message of the commit LIKE.
write() {
	tree=$(printf '100644 blob %s\tevent.json\n' "$(git hash-object -w --stdin)" | git mktree)
	git log -1 --format=%B "$1" | git commit-tree "$tree" ${2:+-p "$2"}
}

if [ "$2" = append ]; then
	git update-ref "$ref" "$(write "$ref" "$ref" <"$3")"
	exit
fi
tip=
for event in $(git rev-list --reverse "$ref"); do
	if [ "$2" = edit ]; then
		tip=$(git show "$event:event.json" | sed "$3" | write "$event" "$tip")
	elif ! git show "$event:event.json" | grep -q "$3"; then
		tip=$(git show "$event:event.json" | write "$event" "$tip")
	fi
done
git update-ref "$ref" "$tip"
