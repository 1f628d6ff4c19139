# Stands in for mix, to give `mix test` a formatter and the wanted files.
[ "$1" = test ] || exec mix "$@"
[ "$folder" = "$(pwd -P)" ] || folder=
shift
for argument; do
	shift
	case $argument in
	--stale) continue ;; # it would leave out what passed before
	--cover | --partitions*) folder= ;;
	*) [ ! -e "${argument%%:*}" ] || folder= ;;
	esac
	set -- "$@" "$argument"
done
if [ -n "$folder" ]; then
	if [ -z "$files" ]; then
		note none
		exit 0
	fi
	note narrowed
	eval "set -- $files \"\$@\""
fi
. "$scratch/restore.sh"
if [ -n "$project" ] && [ -z "$MIX_EXS" ] && [ -f mix.exs ]; then
	export MIX_EXS="$project"
	set -- --formatter GitPf.Formatter --formatter ExUnit.CLIFormatter "$@"
fi
exec mix test "$@"
