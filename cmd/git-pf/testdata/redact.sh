# redact.sh ID TEXT [FLAG...] redacts the first event of a story that holds a text.
id=$1 text=$2
shift 2
event=$(git log --reverse --format=%H -S"$text" "refs/pf/stories/$id" | head -1)
exec git pf redact "$id" "$event" --reason 'A password was pasted' "$@"
