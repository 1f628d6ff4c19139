package testrun

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

var (
	// servesPages matches the development servers of frameworks and bundlers, but not their other commands.
	servesPages = lazy.Regexp(`(?:^|[\s"'])(?:` +
		`(?:next|nuxt|nuxi|astro|remix|react-router|vite|vitepress|wrangler|gatsby|ng|nest|webpack|vue-cli-service|react-scripts|docusaurus) (?:vite:)?(?:dev|develop|serve|start|preview)\b` +
		`|(?:vite|next)(?: -|\s*(?:$|[&;"']))|(?:webpack-dev-server|http-server|live-server)\b)`)
	runsProgram = lazy.Regexp(`(?:^|[\s"'])(?:node|nodemon|tsx|ts-node|ts-node-dev|bun)\s`)
)

// DetectServer gives the command that serves a project while it is worked on, where its files say so plainly.
// A script's name does not: a library's dev watches its tests, and a tool's bin/dev runs the tool.
func DetectServer(root string) string {
	p := project(root)
	if p.first("bin/dev") != "" && p.first("config.ru") != "" {
		return "bin/dev"
	}
	manifest := p.packageJSON()
	listens := slices.ContainsFunc(strings.Fields("express fastify koa hono @hapi/hapi"), func(name string) bool { return manifest.Dependencies[name] != "" })
	for _, name := range []string{"dev", "serve", "start"} {
		script := manifest.Script(name)
		if servesPages.MatchString(script) || listens && runsProgram.MatchString(script) && !strings.Contains(script, "test") {
			return p.packageManager(manifest) + " run " + name
		}
	}
	return ""
}
