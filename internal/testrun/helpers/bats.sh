# Stands in for bats, to put the wanted files in place of the files and folders that hold them.
deep=
for argument; do
	case $argument in
	-r | --recursive) deep=yes ;;
	-t | --tap | -T | --timing | --print-output-on-failure | --verbose-run) ;;
	# An unknown flag may take a value, and a suite's set-up is found by the folders given.
	*) [ -e "$argument" ] && [ ! -e "$argument/setup_suite.bash" ] || exec bats "$@" ;;
	esac
done
[ -n "$GIT_PF_STEERING" ] || exec bats "$@"
unset GIT_PF_STEERING

chosen=
for argument; do
	shift
	if [ ! -e "$argument" ]; then
		set -- "$@" "$argument"
		continue
	elif [ -d "$argument" ]; then
		given=$(CDPATH= cd -P "$argument" && pwd)
	else
		given=$(CDPATH= cd -P "$(dirname "$argument")" && pwd)/${argument##*/}
	fi
	while IFS= read -r file; do
		case $file in
		"$given") ;;
		"$given"/*/*.bats) [ -n "$deep" ] || continue ;;
		"$given"/*.bats) ;;
		*) continue ;;
		esac
		[ ! -f "$file" ] || { set -- "$@" "$file" && chosen=yes; }
	done <"$scratch/only"
done
if [ -z "$chosen" ]; then
	note none
	exit 0
fi
note narrowed
exec bats "$@"
