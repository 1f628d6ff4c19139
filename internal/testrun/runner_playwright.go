package testrun

// playwright is narrowed to the files and the projects that they depend on, but not with --shard or the user's own file filters.
var playwright = runner{
	detect: detectors{farFetched: func(p project) Detection {
		return p.marked("npx --no-install playwright test", "", "playwright.config.{ts,js,mts,mjs,cts,cjs}")
	}},
	preload: "steer-playwright.cjs",
	ask:     func(q *request) { q.install("playwright.cjs") },
}
