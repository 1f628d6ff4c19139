package testrun

var jest = runner{ask: askJest, preload: "steer-jest.cjs", says: []message{{noTests, "No tests found", `^No tests found, exiting with code `}}}

func askJest(q *request) {
	if q.runs("jest") {
		q.command = q.stem + "--json --outputFile=" + q.expect("jest.json", readJest)
	}
}
