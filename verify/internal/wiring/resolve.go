package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

var (
	remark = lazy.Regexp(`\s+\(.*\)$`)
	// filePrefix matches the file in "src/a.ts", "a.rs::run" and "src/a.ts handleClick".
	filePrefix = lazy.Regexp(`^([^\s:#]+\.\w+)(?:$|[\s:#])`)
	symbolName = lazy.Regexp(`^(?:\w+(?:\.|::|#))*(\w+)(?:\(\))?$`)
)

func cleanPath(text string) string {
	return path.Clean(strings.ReplaceAll(strings.Trim(remark.ReplaceAllString(text, ""), "` "), `\`, "/"))
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

func endingIn(names []string, tail string) []string {
	tail = "/" + tail
	return filter(names, func(name string) bool { return strings.HasSuffix(name, tail) && !review.IsVendored(name) })
}

// resolver finds the files that the ends of key links mean.
type resolver struct {
	repo *review.Repository
	// declared lists the files that declare each symbol that a link starts from.
	declared map[string][]string
}

func newResolver(repo *review.Repository, links []KeyLink) resolver {
	r := resolver{repo: repo, declared: map[string][]string{}}
	var symbols []string
	for _, link := range links {
		if symbol := symbolOf(link.From); symbol != "" && len(r.files(link.From)) == 0 {
			symbols = append(symbols, symbol)
		}
	}
	for _, name := range repo.Search(review.After, symbols...) {
		if review.IsTestPath(name) || !syntax.LanguageOf(name).Has(syntax.Grammar) {
			continue
		}
		for node := range repo.File(review.After, name).Root().All(syntax.FunctionRole, syntax.Lambda, syntax.ClassRole) {
			if symbol := declaredName(node); slices.Contains(symbols, symbol) && !slices.Contains(r.declared[symbol], name) {
				symbol = strings.Clone(symbol)
				r.declared[symbol] = append(r.declared[symbol], name)
			}
		}
	}
	return r
}

func declaredName(node *syntax.Node) string {
	if function := node.Function(); function != nil {
		return function.Name
	}
	return node.ClassName()
}

func symbolOf(text string) string {
	match := symbolName.FindStringSubmatch(cleanPath(text))
	if match == nil || commentsOf(match[0]) != "" && strings.Contains(match[0], ".") {
		return ""
	}
	return match[1]
}

// files lists what a path, the end of a path, or a path followed by words may mean.
func (r resolver) files(text string) []string {
	all, readings := r.repo.Paths(review.After), []string{cleanPath(text)}
	if match := filePrefix.FindStringSubmatch(readings[0]); match != nil {
		readings = append(readings, match[1])
	}
	for _, wanted := range readings {
		if slices.Contains(all, wanted) {
			return []string{wanted}
		} else if found := endingIn(all, wanted); len(found) > 0 {
			return found
		}
	}
	return nil
}

// isPlainPath is true of a text that can only mean one file of the repository.
func isPlainPath(text string) bool {
	name := cleanPath(text)
	return strings.Index(name, "/") > 0 && path.Ext(name) != "" && !strings.ContainsAny(name, " *{:#~") && !strings.HasPrefix(name, "../")
}
