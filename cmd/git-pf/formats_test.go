package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/story"
)

// TestStoredFormats opens the ledgers that each storage format's release wrote: see testdata/ledgers/README.md.
func TestStoredFormats(t *testing.T) {
	t.Parallel()
	stored := map[storedKind]bool{}
	for format := 1; format <= story.Format; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			p, answers := restore(t, format)
			p.requireWholeStories(format)
			for _, kind := range p.storedKinds() {
				stored[kind] = true
			}
			for id := range strings.FieldsSeq(p.git("rev-list", "--glob="+grants.RefPrefix+"*")) {
				requireSurvives[grants.Event](p, id)
			}
			for _, answer := range answers {
				p.requireKept(answer.Name, answer.Data, []byte(p.git(append(strings.Fields(answer.Name)[1:], "--json")...)))
			}
			if notes := p.git("log", "--notes=pf", "--format=%N", "main"); !strings.Contains(notes, "Pf-Verdict: rejected") {
				t.Errorf("the notes lack the rejection:\n%s", notes)
			}
			p.requireFixtureRefs(format)
		})
	}
	for _, kind := range writtenKinds(t) {
		if !stored[kind] {
			t.Errorf("no fixture has the event %q under %s: add one as testdata/ledgers/README.md says", kind.event, kind.ledgers)
		}
	}
	for _, kind := range declared(t, "story", "Kind") {
		if story.Kind(kind) != story.Joined && !slices.Contains(story.Kinds(), story.Kind(kind)) {
			t.Errorf("story.Kinds lacks %s", kind)
		}
	}
}

// storedKind is a kind of event in the ledgers under one prefix.
type storedKind struct{ ledgers, event string }

func (p project) storedKinds() (kinds []storedKind) {
	for ref := range strings.FieldsSeq(p.git("for-each-ref", "--format=%(refname)", gitstate.LedgerPrefix)) {
		for entry := range strings.FieldsSeq(p.git("rev-list", ref)) {
			event := member([]byte(p.git("cat-file", "blob", entry+":event.json")), "event")
			kinds = append(kinds, storedKind{path.Dir(ref) + "/", strings.Trim(string(event), `"`)})
		}
	}
	return kinds
}

// writtenKinds lists all that this program can store. Epics and milestones share one fold, so epics stand for both.
func writtenKinds(t *testing.T) (kinds []storedKind) {
	for ledgers, events := range map[string][]string{
		story.RefPrefix:  declared(t, "story", "Kind"),
		grants.RefPrefix: declared(t, "grants", "kind"),
		plan.Epic.Prefix(): {
			string(story.Started), string(story.Edited), string(story.Imported), string(story.Finished), string(story.WasDropped), string(story.Joined),
		},
		plan.Milestone.Prefix():              {string(story.Started), string(story.Finished)},
		path.Dir(imports.OriginalsRef) + "/": {string(story.Imported)},
	} {
		for _, event := range events {
			kinds = append(kinds, storedKind{ledgers, event})
		}
	}
	return kinds
}

func (p project) fixture(format int) []txtar.File {
	archive, err := txtar.ParseFile(fmt.Sprintf("testdata/ledgers/format-%d.txtar", format))
	p.check(err)
	return archive.Files
}

// restore returns the fixture as a repository, and the answers that its release gave.
func restore(t *testing.T, format int) (p project, answers []txtar.File) {
	p = emptyProject(t)
	p.git("init", "-q")
	for _, file := range p.fixture(format) {
		switch {
		case file.Name == "stream":
			load := p.command("git", "fast-import", "--quiet")
			load.Stdin = bytes.NewReader(file.Data)
			p.check(load.Run())
		case file.Name == "clone":
			p.write(".git/pf/clone", string(file.Data))
		case strings.HasPrefix(file.Name, "git pf "):
			answers = append(answers, file)
		}
	}
	p.git("reset", "-q", "--hard")
	p.requireFixtureRefs(format)
	return p, answers
}

// requireFixtureRefs checks that every object has its original id, and that reading rewrote nothing.
func (p project) requireFixtureRefs(format int) {
	p.Helper()
	got := p.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/notes", "refs/pf")
	if want := strings.TrimSpace(string(p.fixture(format)[0].Data)); got != want {
		p.Fatalf("the refs are\n%s\nwant\n%s", got, want)
	}
}

// requireWholeStories checks each event in the library and in log, and each fold against its stored summary.
func (p project) requireWholeStories(format int) {
	repo, err := gitstate.Open(p.dir)
	p.check(err)
	defer repo.Close()
	for id := range strings.FieldsSeq(p.git("for-each-ref", "--format=%(refname:lstrip=3)", story.RefPrefix)) {
		var log struct{ Events []json.RawMessage }
		p.check(json.Unmarshal([]byte(p.git("pf", "log", id, "--json")), &log))
		logged := map[string]json.RawMessage{}
		for _, event := range log.Events {
			stored := member(event, "rewritten_as")
			if stored == nil {
				stored = member(event, "id")
			}
			logged[strings.Trim(string(stored), `"`)] = event
		}
		for entry := range strings.FieldsSeq(p.git("rev-list", story.Ref(id))) {
			event, payload := requireSurvives[story.Event](p, entry)
			if event.Kind == story.Joined {
				continue
			}
			if event.Format != format {
				p.Errorf("event %s has format %d", entry, event.Format)
			}
			p.requireKept("log of "+entry, payload, logged[entry])
		}
		state, err := story.Load(repo.Ledgers(), id)
		p.check(err)
		tip, err := repo.Ledgers().Tip(story.Ref(id))
		p.check(err)
		written, err := story.Summarize(repo.Ledgers(), tip)
		p.check(err)
		if !written.Agrees(state) {
			p.Errorf("story %s folds to %+v, and its writer had %+v", id, state.Summary(), written)
		}
	}
}

// requireSurvives decodes a ledger entry strictly, and finds all of it again once it is encoded.
func requireSurvives[T story.Event | grants.Event](p project, entry string) (event T, payload []byte) {
	payload = []byte(p.git("cat-file", "blob", entry+":event.json"))
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.DisallowUnknownFields()
	p.check(decoder.Decode(&event))
	encoded, err := json.Marshal(event)
	p.check(err)
	p.requireKept("event "+entry, payload, encoded)
	return event, payload
}

// requireKept checks that now holds every value of then. Objects may have gained fields.
func (p project) requireKept(path string, then, now json.RawMessage) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	var thenText, nowText string
	switch {
	case now == nil:
		p.Errorf("%s is lost", path)
	case json.Unmarshal(then, &object) == nil && object != nil:
		for key, value := range object {
			p.requireKept(path+"."+key, value, member(now, key))
		}
	case json.Unmarshal(then, &list) == nil && list != nil:
		p.requireKept(path+".length", json.RawMessage(strconv.Itoa(len(list))), member(now, "length"))
		for i, value := range list {
			p.requireKept(fmt.Sprint(path, ".", i), value, member(now, strconv.Itoa(i)))
		}
	case then[0] == '"' && json.Unmarshal(then, &thenText) == nil && json.Unmarshal(now, &nowText) == nil && thenText == nowText:
	case !bytes.Equal(then, now):
		p.Errorf("%s is %s, and was %s", path, now, then)
	}
}

// declared reads a type's constants from the source, so that a new kind cannot be forgotten in some list.
func declared(t *testing.T, pkg, typeName string) (kinds []string) {
	sources, _ := filepath.Glob("../../internal/" + pkg + "/*.go")
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && fmt.Sprint(spec.Type) == typeName && len(spec.Values) == 1 {
				if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
					kinds = append(kinds, strings.Trim(literal.Value, `"`))
				}
			}
		}
	}
	if len(kinds) == 0 {
		t.Fatalf("the source declares no %s.%s", pkg, typeName)
	}
	return kinds
}
