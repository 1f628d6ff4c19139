# What the stand-ins for bun and deno have in common.

# choose lists in $chosen those of the wanted files that are in this folder, from here, and that the runner takes for tests.
choose() {
	folder=$(pwd -P) chosen=
	while IFS= read -r file; do
		case $file in "$folder"/*) [ ! -f "$file" ] || ! is_test "${file#"$folder"}" || chosen="$chosen${file#"$folder"/}
" ;; esac
	done <"$here/only"
	if [ -z "$chosen" ]; then
		note none
		exit 0
	fi
	note narrowed
	set -f
	IFS='
'
}

report=$scratch/$program-$$

# run keeps what the program prints beside its report, which leaves out the files that did not load.
run() {
	. "$scratch/restore.sh"
	[ -n "$names" ] || exec "$program" "$@"
	trap : TERM # a time-out still shows the output
	"$program" "$@" >"$report.out" 2>"$report.err"
	status=$?
	cat "$report.out"
	cat "$report.err" >&2
	printf '%s %s\n' "${report##*/}" "$(pwd -P)" >>"$scratch/$program.runs"
	exit $status
}
