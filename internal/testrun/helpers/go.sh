# Stands in for go, to add flags to `go test` alone. GOFLAGS would also reach
# `go list`, `go env` and every go command that the tests start.
if [ "$1" = -C ] && [ "$3" = test ]; then
	dir=$2
	shift 3
elif [ "$1" = test ] && [ "$2" = -C ]; then
	dir=$3
	shift 3
elif [ "$1" = test ] && [ "${2#-C=}" != "$2" ]; then
	dir=${2#-C=}
	shift 2
elif [ "$1" = test ]; then
	dir=
	shift
else
	exec go "$@"
fi

# -json implies -v, but an explicit -v turns off the marks that tell verdicts from prints.
case " $flags " in *" -json "*)
	passed_on=
	for argument; do
		shift
		case $passed_on$argument in
		-v | --v | -v=true | -test.v) continue ;;
		-args | --args) passed_on=yes ;;
		esac
		set -- "$@" "$argument"
	done
	;;
esac

# read_arguments finds the list of packages, from $first to $last, and the flags that choose tests.
read_arguments() {
	at=0 first= last= flag= patterns= tags= mod= modfile= unsure=
	for argument; do
		at=$((at + 1))
		if [ -n "$flag" ]; then
			argument=$flag=$argument flag=
		fi
		case $argument in --?*) argument=${argument#-} ;; esac
		case $argument in -test.*) argument=-${argument#-test.} ;; esac
		case $argument in
		-args | --) break ;;
		-run=*) run= ;;
		-skip=*) skip_at=$at ;;
		-tags=*) tags=$argument ;;
		-mod=*) mod=$argument ;;
		-modfile=*) modfile=$argument ;;
		-c | -list | -list=* | -o | -o=*) unsure=yes ;;
		-*=* | -v | -race | -short | -cover | -json | -failfast | -trimpath | -benchmem | -fullpath | -a | -x) ;;
		-run | -skip | -tags | -mod | -modfile | -count | -timeout | -p | -parallel | -cpu | -shuffle | -vet | -exec | \
			-bench | -benchtime | -covermode | -coverpkg | -coverprofile | -ldflags | -gcflags) flag=$argument ;;
		-*) [ -n "$first" ] || unsure=yes ;; # the next word may be its value
		*.go | *[[:space:]]*) unsure=yes ;;
		*) if [ -z "$first" ] || [ "$last" = $((at - 1)) ]; then first=${first:-$at} last=$at patterns="$patterns $argument"; fi ;;
		esac
	done
}

# choose_packages keeps those of the command's packages that are in $folders.
choose_packages() {
	listed=$(cd -P "${dir:-.}" && go list -e -f '{{.ImportPath}} {{.Dir}}' ${tags:+"$tags"} ${mod:+"$mod"} ${modfile:+"$modfile"} $patterns 2>/dev/null) || return
	packages= dropped=
	while read -r package folder; do
		[ -n "$folder" ] || return # go test says best what is wrong
		case $folders in
		*"<$folder>"*) packages="$packages $package" ;;
		*) dropped=yes ;;
		esac
	done <<-END
		$listed
	END
	[ -z "$dropped" ] || note narrowed
}

if [ -n "$folders" ]; then
	set -f
	skip_at=
	read_arguments "$@"
	case $(go env GOFLAGS) in *[-.]run=*) run= ;; esac
	case $(go env GOFLAGS) in *[-.]skip=*) [ -n "$skip_at" ] || skip= ;; esac
	if [ -n "$unsure" ] || ! choose_packages; then
		first=
	elif [ -z "$packages" ]; then
		note none
		exit 0
	fi
	at=0
	for argument; do
		shift
		at=$((at + 1))
		if [ "$at" = "$skip_at" ] && [ -n "$skip" ]; then
			case $argument in "" | -*skip=) ;; *) argument="$argument|" ;; esac
			set -- "$@" "$argument$skip"
			skip=
		elif [ "$at" = "$first" ]; then
			set -- "$@" $packages
		elif [ -z "$first" ] || [ "$at" -lt "$first" ] || [ "$at" -gt "$last" ]; then
			set -- "$@" "$argument"
		fi
	done
	[ -z "$run" ] || note narrowed
	set -- ${run:+"-run=$run"} ${skip:+"-skip=$skip"} "$@"
fi

# Runners that the tests start are not part of the suite.
. "$scratch/restore.sh"
if [ -n "$dir" ]; then
	exec go test -C "$dir" $flags "$@"
fi
exec go test $flags "$@"
