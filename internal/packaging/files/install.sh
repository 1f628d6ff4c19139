#!/bin/sh
# Installs git pf <<%.Version%>>, and no other bytes: the checksums below are those of its archives.
#   sh install.sh [PREFIX]     The program goes in PREFIX/bin. The default is ~/.local.
# The archive comes from GIT_PF_FROM, a folder or its URL; or else from beside this script; or else from:
url='<<%.URL%>>'

set -eu

fail() {
	echo "install.sh: $1" >&2
	exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

choose() {
	system=$(uname -s) machine=$(uname -m)
	case $system in Linux) os=linux ;; Darwin) os=darwin ;; MINGW* | MSYS*) os=windows ;; *) os=other ;; esac
	case $machine in x86_64) arch=amd64 ;; aarch64) arch=arm64 ;; *) arch=$machine ;; esac
	case ${os}_$arch in
<<%- range .Archives%>>
	<<%.OS%>>_<<%.Arch%>>) archive=<<%.Name%>> want=<<%.Sum%>> ;;
<<%- end%>>
	*) fail "this release has no build for $system on $machine; build it from source" ;;
	esac
}

fetch() {
	from=${GIT_PF_FROM:-$url}
	if [ -z "${GIT_PF_FROM:-}" ] && [ -f "$(dirname -- "$0")/$archive" ]; then from=$(dirname -- "$0"); fi
	case $from in
	'') fail "this release has no address; put $archive beside this script, or set GIT_PF_FROM to its folder or that folder's URL" ;;
	http://* | https://*)
		if has curl; then
			curl -fsSL --retry 2 -o "$1" "${from%/}/$archive"
		elif has wget; then
			wget -q -O "$1" "${from%/}/$archive"
		else
			fail "a download needs curl or wget"
		fi
		;;
	*) cp -- "$from/$archive" "$1" ;;
	esac || fail "cannot get $archive from $from"
}

verify() {
	if has sha256sum; then
		got=$(sha256sum <"$1")
	elif has shasum; then
		got=$(shasum -a 256 <"$1")
	else
		fail "the checksum needs sha256sum or shasum"
	fi
	[ "${got%% *}" = "$want" ] || fail "$archive has the checksum ${got%% *}, not $want; nothing was installed"
}

# unpack ARCHIVE FOLDER PART
unpack() {
	if [ "$os" = windows ]; then unzip -qo "$1" "$3/*" -d "$2"; else tar -xzf "$1" -C "$2" "$3"; fi
}

# All is in functions, so that a download which breaks off runs nothing.
main() {
	case $#:${1:-} in 0: | 1:[!-]*) ;; *) fail "usage: sh install.sh [PREFIX]" ;; esac
	prefix=${1:-$HOME/.local}
	choose
	mkdir -p "$prefix/bin" && [ -w "$prefix/bin" ] || fail "cannot write to $prefix/bin; name another prefix"
	prefix=$(CDPATH='' cd -- "$prefix" && pwd)
	# On the same disk, so that the program arrives in one rename while hooks may be starting it.
	work=$(mktemp -d "$prefix/bin/.git-pf.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM
	fetch "$work/archive"
	verify "$work/archive"
	unpack "$work/archive" "$work" bin
	unpack "$work/archive" "$prefix" share
	mv -f "$work"/bin/* "$prefix/bin/"
	echo "Installed git pf <<%.Version%>> in $prefix/bin."
	case $(command -v git-pf || true) in
	"$prefix/bin/git-pf") echo "In a project, run: git pf check" ;;
	'') echo "Put that folder on PATH, then run in a project: git pf check" ;;
	*) echo "Git would start $(command -v git-pf). Put $prefix/bin before it on PATH." ;;
	esac
}

main "$@"
