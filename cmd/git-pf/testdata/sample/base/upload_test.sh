. ./upload.sh
send() { sent=$((sent + 1)); [ "$sent" -gt "$outages" ]; }
check() {
	sent=0 outages=$2 count=$((count + 1))
	if upload report.pdf; then echo "ok $count - $1"; return; fi
	echo "not ok $count - $1"
	echo "# gave up after $sent tries"
}
skip() { count=$((count + 1)); echo "ok $count - $1 # SKIP"; }
echo "TAP version 13"
trap 'echo "1..$count"' EXIT

check "uploads a file" 0
