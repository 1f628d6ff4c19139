# Stands in for bun, to have `bun test` run once, name its tests and run only some files.
if [ "$1" != test ]; then
	# The script that it runs may start bun again.
	next=$(command -v bun)
	PATH=$here:$PATH exec "$next" "$@"
fi
shift

is_test() { case ${1##*/} in *[._]test.* | *[._]spec.*) ;; *) false ;; esac }

whole= previous=
for argument; do
	shift
	case $argument in
	--watch | --hot) continue ;;
	--reporter-outfile*) names= ;; # a report that the user has asked for must not be sent elsewhere
	--shard* | --changed*) whole=yes ;;
	-*) ;;
	*) case $previous in -t | -r | --test-name-pattern | --timeout | --preload | --env-file) ;; *) whole=yes ;; esac ;; # bun runs what any filter matches
	esac
	set -- "$@" "$argument"
	previous=$argument
done
if [ -s "$here/only" ] && [ -z "$whole" ]; then
	choose
	set -- $chosen --pass-with-no-tests "$@"
fi
[ -z "$names" ] || set -- "$@" --reporter=junit --reporter-outfile="$report.xml"
run test "$@"
