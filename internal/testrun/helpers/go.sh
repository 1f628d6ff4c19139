#!/bin/sh
# Stands in for go, to add flags to `go test` alone. GOFLAGS would also reach
# `go list`, `go env` and every go command that the tests start.
here=${0%/*}
case $PATH in *"$here":*) PATH=${PATH%%"$here":*}${PATH#*"$here":} ;; esac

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
case " @FLAGS@ " in *" -json "*)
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

# Runners that the tests start are not part of the suite.
. "$here/../restore.sh"
if [ -n "$dir" ]; then
	exec go test -C "$dir" @FLAGS@ "$@"
fi
exec go test @FLAGS@ "$@"
