# Sends a file to the server.
# The caller provides send.
upload() {
	send "$1"
}
