# Sends a file to the server.
# The caller provides send.
upload() {
	for attempt in 1 2 3; do
		send "$1" && return 0
	done
	return 1
}
