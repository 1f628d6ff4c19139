# Starts a test program, unless none of the wanted files is among its sources.
# rustc lists those beside it, one to a line, from the top of the workspace.
sources=${1%.exe}.d
if [ -f "$sources" ] && awk '
	NR == FNR { wanted[$0]; next }
	sub(/:$/, "") {
		gsub(/\\ /, " ")
		sub(/^.*\.\//, "")
		for (file in wanted) if (substr(file, length(file) - length($0) + 1) == $0) exit 1
	}' "$scratch/only" "$sources"; then
	note none
	exit 0
fi
. "$scratch/restore.sh"
exec "$@"
