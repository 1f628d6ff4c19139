package forge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/testkit/forgekit"
)

type object = map[string]any

const robot = "robot"

var people = []string{owner, alice, bob, carol, robot}

func idOf(who string) int { return slices.Index(people, who) + 1 }

func commit(n int) gitstate.OID { return gitstate.OID(fmt.Sprintf("%040x", n)) }

// model is what the local GitHub and GitLab know. Each shows it in its own way.
// Tests and requests take turns, so it needs no lock.
type model struct {
	t         *testing.T
	kind      Kind
	url, path string
	now       time.Time
	serial    int
	access    map[string]string
	pushes    []modelPush
	pulls     []*modelPull
}

type modelPush struct {
	head          Branch
	before, after gitstate.OID
	forced        bool
	at            time.Time
}

type modelPull struct {
	number            int
	author            string
	head              Branch
	base, title, body string
	draft, closed     bool
	landed            gitstate.OID
	versions          []modelPush
	reviews           []*modelReview
}

type modelReview struct {
	id               int
	who, state, text string
	remarks          []forgekit.Remark
	saw              gitstate.OID
	at               time.Time
	dismissed        bool
}

func (p *modelPull) tip() gitstate.OID { return p.versions[len(p.versions)-1].after }

func newModel(t *testing.T, kind Kind, path string, handler http.HandlerFunc) *model {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &model{
		t: t, kind: kind, url: server.URL, path: path, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), serial: 1,
		access: map[string]string{owner: "admin", alice: "write", bob: "write", robot: "write"},
	}
}

// tick gives the next thing that happens its id and time.
func (m *model) tick() (int, time.Time) {
	m.serial, m.now = m.serial+10, m.now.Add(5*time.Minute)
	return m.serial, m.now
}

func (m *model) client(who string) *client {
	return clientOf(m.t, m.kind, m.url+"/"+m.path+".git", "token-of-"+who)
}

func (m *model) caller(r *http.Request) (who string, known bool) {
	return strings.CutPrefix(r.Header.Get("Authorization"), "Bearer token-of-")
}

func (m *model) base() gitstate.OID       { return commit(1) }
func (m *model) deleteBranch(string)      {}
func (m *model) fork(who string) string   { return who + "/shop" }
func (m *model) Allow(who, access string) { m.access[who] = access }
func (m *model) Close(pull int)           { m.pulls[pull-1].closed = true }

func (m *model) lastPush(head Branch) modelPush {
	for _, push := range slices.Backward(m.pushes) {
		if push.head == head {
			return push
		}
	}
	return modelPush{after: commit(0)}
}

func (m *model) push(head Branch, amend bool) gitstate.OID {
	id, at := m.tick()
	push := modelPush{head, m.lastPush(head).after, commit(id), amend, at}
	m.pushes = append(m.pushes, push)
	for _, pull := range m.pulls {
		if pull.head == head && !pull.closed {
			pull.versions = append(pull.versions, push)
		}
	}
	return push.after
}

func (m *model) open(who string, head Branch, base string) *modelPull {
	pull := &modelPull{number: len(m.pulls) + 1, author: who, head: head, base: base, versions: []modelPush{m.lastPush(head)}}
	m.pulls = append(m.pulls, pull)
	return pull
}

func (m *model) review(who string, number int, state, text string, remarks []forgekit.Remark) {
	id, at := m.tick()
	pull := m.pulls[number-1]
	pull.reviews = append(pull.reviews, &modelReview{id: id, who: who, state: state, text: text, remarks: remarks, saw: pull.tip(), at: at})
}

func (m *model) Approve(who string, pull int) { m.review(who, pull, "APPROVED", "", nil) }
func (m *model) Comment(who string, pull int, text string) {
	m.review(who, pull, "COMMENTED", text, nil)
}

func (m *model) Reject(who string, pull int, text string, remarks ...forgekit.Remark) {
	m.review(who, pull, "CHANGES_REQUESTED", text, remarks)
}

func (m *model) Dismiss(whose string, pull int) {
	for _, review := range m.pulls[pull-1].reviews {
		review.dismissed = review.dismissed || review.who == whose && review.state != "COMMENTED"
	}
}

func (m *model) Merge(pull int, _ string) {
	id, _ := m.tick()
	m.pulls[pull-1].closed, m.pulls[pull-1].landed = true, commit(id)
}

func (m *model) numbered(r *http.Request, name string) *modelPull {
	if n, _ := strconv.Atoi(r.PathValue(name)); n >= 1 && n <= len(m.pulls) {
		return m.pulls[n-1]
	}
	return nil
}

func (m *model) knows(id string) bool {
	return id == string(m.base()) || slices.ContainsFunc(m.pulls, func(pull *modelPull) bool { return id == string(pull.landed) })
}

// endpoint answers a request with a status, and an object or a list.
type endpoint func(r *http.Request, who string, body object) (int, any)

func failing(status int, message string) (int, any) { return status, object{"message": message} }

// pageOf cuts a list to two items, and links to the rest by a parameter.
func pageOf(w http.ResponseWriter, r *http.Request, parameter string, reply any) any {
	items, isList := reply.([]any)
	if !isList {
		return reply
	}
	page, _ := strconv.Atoi(r.FormValue(parameter))
	page = max(page, 1)
	if query := r.URL.Query(); page*2 < len(items) {
		query.Set(parameter, strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%[1]s%[2]s>; rel="first", <http://%[1]s%[2]s?%[3]s>; rel="next"`, r.Host, r.URL.EscapedPath(), query.Encode()))
	}
	return append([]any{}, items[page*2-2:min(page*2, len(items))]...)
}

func bodyOf(r *http.Request) (body object) {
	_ = json.NewDecoder(r.Body).Decode(&body) // A GET has none.
	return body
}

func text(body object, key string) string {
	value, _ := body[key].(string)
	return value
}

func respond(w http.ResponseWriter, status int, reply any) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(reply)
}

func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// proposed opens a pull request by alice with one commit.
func (m *model) proposed() (contract, Pull) {
	head := Branch{Name: branch}
	m.push(head, false)
	c := contract{m.t, m}
	return c, c.pull(m.open(alice, head, "main").number)
}
