# Stands in for node, to give it back the preload where the command has set NODE_OPTIONS anew.
case $NODE_OPTIONS in *"${scratch##*/}"*) ;; *)
	IFS= read -r kept <"$scratch/kept-NODE_OPTIONS"
	IFS= read -r added <"$scratch/added-NODE_OPTIONS"
	export NODE_OPTIONS="${kept:+$kept }${NODE_OPTIONS:+$NODE_OPTIONS }$added"
	;;
esac

# Node has read --watch before any preload.
case " $* " in *" --test "*)
	is_value=
	for argument; do
		shift
		case $is_value$argument in
		--watch | --watch-preserve-output | --watch-path=*) ;;
		--watch-path) is_value=yes ;;
		*) if [ -n "$is_value" ]; then is_value=; else set -- "$@" "$argument"; fi ;;
		esac
	done
	;;
esac
exec node "$@"
