# Stands in for dotnet, to add options to `dotnet test`. The file that it reads sets $platform, $report and $filter.
[ "$1" = test ] || exec dotnet "$@"
shift
platform= report= filter=
. "$scratch/dotnet-options.sh"
results=$scratch/dotnet-results
mkdir -p "$results"

case " $* " in *" --filter"* | *TestCaseFilter*) filter= ;; esac
case " $* " in *" --report-trx"* | *" --report-xunit-trx"*) report= ;; esac
case "$platform: $* " in
vstest:*)
	# Coverage files go to the same folder, and a later step may look for them. The output then says where the report is.
	case " $* " in *" --results-directory"* | *" --collect"*) results= ;; esac
	case " $* " in *[\ :=]trx[\ \;]*) logger= ;; *) logger=trx ;; esac
	[ -z "$report" ] || set -- ${logger:+--logger "$logger"} ${results:+--results-directory "$results"} "$@"
	set -- ${filter:+--filter "$filter"} "$@"
	[ -z "$filter" ] || note narrowed
	;;
*" --results-directory"*) ;;
mtp:* | bridge:*" -- "*) set -- "$@" ${report:+"$report" --results-directory "$results"} ;;
bridge:*) set -- "$@" ${report:+-- "$report" --results-directory "$results"} ;;
esac

# Runners that the tests start are not part of the suite.
. "$scratch/restore.sh"
exec dotnet test "$@"
