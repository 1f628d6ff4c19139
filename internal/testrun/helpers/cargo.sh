# Stands in for cargo, to give `cargo test` and nextest a setting.
case "${GIT_PF_STEERING:+1} $1 $2" in
"1 test "*)
	shift
	exec cargo test --config "$setting" "$@"
	;;
"1 nextest run")
	shift 2
	exec cargo nextest run --config "$setting" "$@"
	;;
"1 +"*" test")
	toolchain=$1
	shift 2
	exec cargo "$toolchain" test --config "$setting" "$@"
	;;
esac
exec cargo "$@"
