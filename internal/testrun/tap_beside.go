package testrun

// tapBeside reads the TAP that other programs printed beside Node's runners, which keep a copy of what they and their tests print.
func tapBeside(q *request, where place) *findings {
	theirs := map[string]int{}
	for _, name := range glob(q.dir, "{printed,shown}-*") {
		eachLine(q.path(name), func(line string) { theirs[line]++ })
	}
	rest := tapReader{reading: reading{place: where}}
	eachLine(q.log.Name(), func(line string) {
		if theirs[line] > 0 {
			theirs[line]--
		} else {
			rest.line(line)
		}
	})
	rest.finish()
	return &rest.findings
}
