# Stands in for deno, to have `deno test` run once, name its tests and run only some files.

# A task's `deno` is deno itself, whatever the PATH says. So its text is run, with this script in that place.
if [ "$1" = task ] && [ $# = 2 ] && { [ -f deno.json ] || [ -f deno.jsonc ]; }; then
	text=$(NO_COLOR=1 deno task 2>&1 | awk -v name="$2" '
		/^- / { inside = $0 == "- " name; next }
		!inside || !sub(/^    /, "") || /^\/\/ / { next }
		sub(/^depends on: /, "deno task ") { gsub(/, /, " \\&\\& deno task "); before = $0 " && "; next }
		{ lines++; command = $0 }
		END { if (lines == 1) print before "(" command ")" }' |
		sed -E 's/(^|[ (;&|])deno (test|task)( |\)|$)/\1"$GIT_PF_DENO" \2\3/g')
	case $text in *GIT_PF_DENO*) GIT_PF_DENO=$0 exec deno task --eval "$text" ;; esac
fi
if [ "$1" != test ]; then
	case "$*" in task\ *test*) note untraced ;; esac
	exec deno "$@"
fi
shift
unset GIT_PF_DENO

is_test() { case $1 in */test.* | *[._]test.* | */__tests__/*) ;; *) false ;; esac }

# A list of paths would take away from a permission that has none.
whole= reads=$trace writes=$trace
for argument; do
	shift
	case $argument in
	--watch | --watch=* | --watch-exclude=* | --no-clear-screen) continue ;;
	--junit-path*) names= ;; # a report that the user has asked for must not be sent elsewhere
	--allow-all | -A) reads= writes= ;;
	--allow-read) reads= ;;
	--allow-write) writes= ;;
	-P* | --permission-set*) reads= writes= && note untraced ;;
	--deny-read | --deny-write) note untraced ;;
	-- | --doc | --ignore* | --config* | -c*) whole=yes ;;
	-*=* | --*) ;;
	-*)
		case $argument in *[AR]*) reads= ;; esac
		case $argument in *[AW]*) writes= ;; esac
		;;
	*) whole=yes ;;
	esac
	set -- "$@" "$argument"
done
case $reads$writes in /dev/*) note untraced ;; esac # only -A opens /dev/shm
# A test's own permissions take away those that are given here.
[ -z "$trace" ] || ! grep -rEqs --include='*test.*' --exclude-dir=node_modules "permissions *: *([{]|[\"']none)" . || note sandboxed
# A file that is named runs even where the configuration leaves it out.
if [ -s "$here/only" ] && [ -z "$whole" ] && ! grep -Eqs '"(include|exclude|workspace)"' deno.json deno.jsonc; then
	choose
	set -- $chosen "$@"
fi
[ -z "$names" ] || set -- --junit-path="$report.xml" "$@"
run test ${reads:+"--allow-read=$reads"} ${writes:+"--allow-write=$writes"} "$@"
