package testrun

// turbo stands for nx and wireit too: they start other runners, or replay what those once printed.
var turbo = runner{prepare: withoutTaskCaches, preload: "steer-tasks.cjs"}

// withoutTaskCaches also keeps a narrowed run out of the caches, where it would pass for a whole one.
// A daemon would outlive the preload that its environment names.
func withoutTaskCaches(q *request) {
	q.env = append(q.env,
		"TURBO_FORCE=true", "TURBO_CACHE_DIR="+q.path("turbo"), "TURBO_REMOTE_CACHE_READ_ONLY=true",
		"NX_SKIP_NX_CACHE=true", "NX_SKIP_REMOTE_CACHE=true", "NX_DAEMON=false",
		"WIREIT_CACHE=none",
	)
}
