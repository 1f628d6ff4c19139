package testrun

var vitest = runner{preload: "steer-vitest.cjs", ask: func(q *request) {
	if q.runs("vitest") {
		q.command = q.stem + "--reporter=default --reporter=json --outputFile.json=" + q.expect("vitest.json", readJest)
	}
}}
