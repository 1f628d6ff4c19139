#!/bin/sh
# The start of every script that stands in for a program. It leaves the PATH, so that its name is the program's again.
here=${0%/*}
scratch=${here%/*}
program=${0##*/}
leave_path() { case $PATH in *"$1":*) PATH=${PATH%%"$1":*}${PATH#*"$1":} ;; esac }
note() { echo "{\"kind\":\"$1\"}" >>"$scratch/events.jsonl"; }
leave_path "$here"

