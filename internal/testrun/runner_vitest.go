package testrun

var vitest = runner{preload: "steer-vitest.cjs", ask: func(q *request) { q.install("vitest.cjs") }}
