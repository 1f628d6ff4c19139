# Prints every path below the current folder, .git included, and each file's checksum.
find . | sort
find . -type f -exec cksum {} + | sort
