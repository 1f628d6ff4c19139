package testrun

// vitest is not narrowed with --shard, --changed, or filters other than folders and files that hold all the wanted ones.
var vitest = runner{preload: "steer-vitest.cjs", ask: func(q *request) { q.install("vitest.cjs") }}
