# approved.sh ID FILE SED-SCRIPT [START-FLAG...] takes a small story that edits a file as far as its approval.
set -e
id=$1 file=$2 edit=$3
shift 3
git pf start "$id" "Story $id" --points 1 "$@"
edited=$(sed "$edit" "$file")
line=$(printf '%s\n' "$edited" | diff "$file" - | sed -n '1s/^[0-9,]*[acd]\([0-9]*\).*/\1/p')
printf '%s\n' "$edited" >"$file"
git pf commit -t fix -m "edit $file" "$file"
git pf next -m Edited
git pf review approve -m "Read $file:$((line > 0 ? line : 1))"
