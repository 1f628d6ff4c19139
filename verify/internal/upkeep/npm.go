package upkeep

import (
	"path"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var npm = ecosystem{manifest: "package.json", named: npmPackage, lacks: npmLacks}

// hostModules come with Node, or with a runtime or framework under a name of their own.
const hostModules = `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs
	http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
	trace_events tty url util v8 vm wasi worker_threads zlib bun k6 meteor vscode atom server-only client-only @theme @theme-original @site @generated @docusaurus @ember`

func npmPackage(n *syntax.Node) string {
	if !n.Is(syntax.String) || n.FieldName() != "source" && (!n.Parent.Is(syntax.Arguments) || !terms.OneOf(n.Parent.Parent.Field("function").Text(), "require import")) {
		return ""
	}
	// A type needs no package at run time.
	for at := n; at != nil; at = at.Parent {
		if n.File.Language.IsErased.Of(at) {
			return ""
		}
	}
	written := n.StringValue()
	parts := strings.SplitN(written, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(name) > 1 && len(parts) > 1 {
		name += "/" + parts[1]
	}
	// Any other shape is a path, a URL, an alias or a bundler's own.
	isOdd := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("-._/", r)
	}
	bare := strings.TrimPrefix(name, "@")
	if bare == "" || strings.ContainsAny(bare[:1], "._") || strings.ContainsFunc(bare, isOdd) || bare != name && len(parts) == 1 || terms.OneOf(parts[0], hostModules) {
		return ""
	}
	return name
}

func npmLacks(repo *review.Repository, file, name string) (lacking, certain bool) {
	// Without a lock file, any declared package may bring this one along.
	hasManifest, hasOthers, hasLock, isLocked := false, false, false, false
	types := "@types/" + strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "__")
	for dir := range above(file) {
		manifest := repo.File(review.After, path.Join(dir, "package.json"))
		if terms.HoldsAny(textOf(manifest), `"`+name+`"`, `"`+types+`"`) {
			return false, false
		}
		hasManifest, hasOthers = hasManifest || manifest != nil, hasOthers || strings.Contains(textOf(manifest), "ependencies")
	}
	for dir := range above(file) {
		for _, lock := range []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"} {
			text, unreadable := repo.Load(review.After, path.Join(dir, lock))
			hasLock, isLocked = hasLock || text != nil, isLocked || unreadable != "" || holdsName(textOf(text), name)
		}
	}
	return hasManifest, !isLocked && (hasLock || !hasOthers)
}
