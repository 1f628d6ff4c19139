package testrun

var playwright = runner{
	detect: detectors{farFetched: func(p project) Detection {
		return p.marked("npx --no-install playwright test", "", "playwright.config.{ts,js,mts,mjs,cts,cjs}")
	}},
	preload: "steer-playwright.cjs",
	ask:     func(q *request) { q.install("playwright.cjs") },
}
