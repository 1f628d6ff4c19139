case $VARIABLE in *"$entry"*) ;; *) export VARIABLE="$entry${VARIABLE:+$separator$VARIABLE}" ;; esac
exec "$program" "$@"
