package planfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/planyaml"
	"gitpf/internal/story"
)

const (
	longestName = 200
	// maxItems bounds the keys that checkpoints list, which grow with tasks times checkpoints.
	maxItems = 1000
)

var (
	taskNumber       = lazy.Regexp(`(?i)^task +\d[\w.]*\s*[:.—–-]\s+`)
	fileEntry        = lazy.Regexp(`(?:\{[^{}\n]*\}|\([^()\n]*\)|[^,\n])+`)
	loopbackURL      = lazy.Regexp(`https?://(?:localhost|127\.0\.0\.1|\[::1\])[^\s"'` + "`" + `)*]*`)
	plainURL         = lazy.Regexp(`^https?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/[\w./-]*)?$`)
	endsRed          = lazy.Regexp(`\bRED\b|(?i:\b(?:write|add|create) (?:\w+ )?failing\b)`)
	endsGreen        = lazy.Regexp(`(?i)\b(?:green|implement|fix|then)\b`)
	mayExpectFailure = lazy.Regexp(`[|;!]`)
	fixedFolder      = lazy.Regexp(`\bcd "?(?:/(?:home|Users|mnt)/|~/|[A-Z]:)`)
	visits           = lazy.Regexp(`(?i)\b(?:visit|open|go to|navigate to|browse to|running at|running on)\b`)
)

func (f *File) takeItems(root *element) error {
	twins := map[string]int{}
	identify := func(e *element, name, detail string) story.Item {
		name = planyaml.OneLine(taskNumber.ReplaceAllString(unescape(name), ""), longestName)
		first := story.KeyOf(name, detail)
		twins[first]++
		key := story.KeyOf(name, detail, strconv.Itoa(twins[first]))
		f.Lines.Items[key] = e.line
		return story.Item{Key: key, Text: name, FromPlan: true}
	}
	var before []string
	var lastFeature *element
	for _, e := range root.children {
		if e.name == "feature" {
			lastFeature = e
		}
	}
	hasWork := slices.ContainsFunc(root.children, isWork)
	for _, e := range root.children {
		if e.name != "task" && e.name != "feature" {
			continue
		}
		if len(f.Lines.Items) == maxItems {
			return planyaml.ErrorAt(e.line, "there are over %d tasks", maxItems)
		}
		name := cmp.Or(e.text("name", "n", "title"), e.attribute("name"), e.attribute("title"))
		if kind, waits := strings.CutPrefix(tagName(e.attribute("type")), "checkpoint"); waits {
			checkpoint, text := f.checkpoint(e, strings.TrimLeft(kind, ":- "))
			checkpoint.Item = identify(e, cmp.Or(text, name, firstSentence(checkpoint.Detail), "Checkpoint"), string(checkpoint.Type))
			checkpoint.After = slices.Clip(before)
			f.Checkpoints = append(f.Checkpoints, checkpoint)
			continue
		}
		// Beside tasks, a feature only describes what they build.
		if e.name == "feature" && hasWork {
			continue
		}
		// The plan's own check can pass only after its last feature.
		fallback := ""
		if e == lastFeature {
			fallback = root.text("verification")
		}
		task := taskOf(e, name, fallback)
		task.Item = identify(e, cmp.Or(name, firstSentence(task.Action), "Task"), task.Check)
		if fixedFolder.MatchString(task.Check) {
			f.leave(e.line, "this task's check goes to a fixed folder, which may hold other files than the story's, so it is not run: take out the cd")
			task.Check, task.Verify = "", strings.TrimSpace(task.Check+"\n"+task.Verify)
		}
		f.Tasks, before = append(f.Tasks, task), append(before, task.Key)
	}
	return nil
}

func isWork(e *element) bool {
	return e.name == "task" && !strings.HasPrefix(tagName(e.attribute("type")), "checkpoint")
}

func taskOf(e *element, name, fallback string) story.Task {
	task := story.Task{
		Files:    peers.Distinct(paths(fileEntry.FindAllString(entryTag.ReplaceAllString(e.text("files"), "\n"), -1))),
		Action:   e.text("description", "behavior", "action", "instructions", "implementation"),
		DoneWhen: entryTag.ReplaceAllString(e.text("done", "acceptance-criteria"), ""),
		TDD:      e.name == "feature" || strings.EqualFold(e.attribute("tdd"), "true") || strings.EqualFold(e.attribute("type"), "tdd"),
	}
	if len(e.children) == 0 {
		task.Action = dedent(e.inner)
	}
	verify := e.text("verify", "verification")
	if automated := e.text("automated"); automated != "" {
		verify += "\n<automated>" + automated + "</automated>"
	}
	verify = cmp.Or(verify, fallback)
	task.Check, task.Verify = splitCheck(verify)
	// A task that only writes failing tests is done when their command fails.
	if endsRed.MatchString(name) && !endsGreen.MatchString(name) && !mayExpectFailure.MatchString(task.Check) {
		task.Check, task.Verify = "", strings.TrimSpace(task.Check+"\n"+task.Verify)
	}
	if verify == "" {
		task.Verify = entryTag.ReplaceAllString(e.text("acceptance-criteria", "behavior"), "")
	}
	return task
}

// checkpoint also gives what the checkpoint is about.
func (f *File) checkpoint(e *element, kind string) (story.Checkpoint, string) {
	checkpoint := story.Checkpoint{
		Type:       story.CheckpointType(kind),
		AutoSelect: e.attribute("auto-select"),
		AlwaysAsk:  strings.EqualFold(e.attribute("gate"), "blocking-human"),
	}
	if !checkpoint.Type.Valid() {
		f.leave(e.line, "the checkpoint type %q is unknown: read as a human-verify that always asks", kind)
		checkpoint.Type, checkpoint.AlwaysAsk = story.HumanVerify, true
	}
	var about string
	switch checkpoint.Type {
	case story.HumanVerify:
		about = e.text("what-built")
		checkpoint.Detail = cmp.Or(e.text("how-to-verify"), e.text("description", "action", "instructions", "verify", "verification"))
		checkpoint.URL = urlToVisit(about + "\n" + checkpoint.Detail)
	case story.Decision:
		about = e.text("decision")
		checkpoint.Detail = cmp.Or(e.text("context"), e.text("description", "action"))
		checkpoint.Options = optionsOf(e)
	case story.HumanAction:
		about = e.text("action")
		checkpoint.Detail = e.text("what-built", "description", "instructions", "how-to-verify", "verify", "verification")
	}
	if len(e.children) == 0 {
		checkpoint.Detail = dedent(e.inner)
	}
	// A long text would be cut as a name, so the detail keeps it whole.
	if len(about) > longestName || strings.Contains(about, "\n") {
		checkpoint.Detail = strings.TrimSpace(about + "\n\n" + checkpoint.Detail)
		about = cmp.Or(e.text("name", "n", "title"), firstSentence(about))
	}
	return checkpoint, about
}

func optionsOf(e *element) []story.Option {
	var options []story.Option
	for _, child := range e.children {
		if child.name != "option" {
			continue
		}
		option := story.Option{
			ID:   cmp.Or(child.attribute("id"), strconv.Itoa(len(options)+1)),
			Name: cmp.Or(child.text("name", "n"), child.attribute("name"), child.text("description")), Pros: child.text("pros"), Cons: child.text("cons"),
		}
		if len(child.children) == 0 {
			option.Name = cmp.Or(option.Name, dedent(child.inner))
		}
		options = append(options, option)
	}
	return options
}

// urlToVisit is the first address on this machine, if the text sends the reader there and it has no blank to fill in.
func urlToVisit(text string) string {
	for line := range strings.Lines(text) {
		if at := loopbackURL.FindStringIndex(line); at != nil && visits.MatchString(line[:at[0]]) {
			if url := strings.TrimRight(line[at[0]:at[1]], ".,;:"); plainURL.MatchString(url) {
				return url
			}
			break
		}
	}
	return ""
}
