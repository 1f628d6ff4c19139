package forge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
)

// clientOf makes a client that does not wait between tries.
func clientOf(t *testing.T, kind Kind, remote, token string) *client {
	address, err := Locate(t.Context(), remote, kind, "")
	testkit.NoError(t, err)
	c := newClient(address, token)
	c.sleep = func(context.Context, time.Duration) error { return nil }
	return c
}

func served(t *testing.T, kind Kind, handler http.HandlerFunc) *client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return clientOf(t, kind, server.URL+"/owner/shop", "the-token")
}

// questions are all that can be asked of a host.
func questions(ctx context.Context, pull Pull) map[string]func(Host) error {
	failure := func(_ any, err error) error { return err }
	proposal := Proposal{Head: pull.Head, Base: pull.Base, Title: pull.Title, Body: pull.Body}
	return map[string]func(Host) error{
		"Propose":   func(h Host) error { return failure(h.Propose(ctx, proposal)) },
		"Pull":      func(h Host) error { return failure(h.Pull(ctx, pull.Number)) },
		"PullsFrom": func(h Host) error { return failure(h.PullsFrom(ctx, pull.Head)) },
		"PullsWith": func(h Host) error { return failure(h.PullsWith(ctx, pull.Onto)) },
		"Standing":  func(h Host) error { return failure(Standing(ctx, h, pull)) },
	}
}

func wantUnchecked(t *testing.T, what string, err error, c *client, code string) {
	t.Helper()
	got := refusal.From(err)
	if got == nil || got.Kind != refusal.Unchecked || got.Code != code || got.Fix == "" || strings.Contains(fmt.Sprintf("%+v", *got), c.token) || strings.ContainsAny(got.Message, "\n\x1b") {
		t.Errorf("%s: got %#v, want %s with exit status 3, a fix, one line and no token", what, got, code)
	}
}

type fault struct {
	code   string
	status int
	body   string
}

var faults = []fault{
	{CodeUnreachable, 0, ""}, {CodeUnreachable, 429, ""}, {CodeUnreachable, 500, "{}"}, {CodeUnreachable, 503, "<html>"},
	{CodeUnreachable, 403, `{"message": "You have exceeded a secondary rate limit"}`},
	{CodeRefused, 401, `{"message": "no such token: TOKEN"}`}, {CodeRefused, 403, "{\"message\": [\n\"no\"]}"}, {CodeRefused, 404, `{"errors": [{"message": "\u001b[2J"}]}`},
	{CodeGarbled, 200, "<html>Sign in</html>"}, {CodeGarbled, 200, "null"}, {CodeGarbled, 200, "{}"}, {CodeGarbled, 200, "[{}]"}, {CodeGarbled, 200, `[{"id": 1`}, {CodeGarbled, 204, ""},
}

// failingAfter lets some requests through, asking the host only once for each, and meets all others with a fault.
type failingAfter struct {
	good, seen int
	fault      fault
	replies    map[string][]byte
	// failed is the path of the last request that met the fault.
	failed string
}

func (f *failingAfter) RoundTrip(r *http.Request) (*http.Response, error) {
	if f.seen++; f.seen > f.good && f.fault.status == 0 {
		return nil, errors.New("connection reset")
	} else if f.seen > f.good {
		f.failed = r.URL.Path
		body := strings.ReplaceAll(f.fault.body, "TOKEN", r.Header.Get("Authorization"))
		return &http.Response{StatusCode: f.fault.status, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
	key := r.Method + r.URL.String()
	if f.replies[key] == nil {
		response, err := http.DefaultTransport.RoundTrip(r)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if f.replies[key], err = httputil.DumpResponse(response, true); err != nil {
			return nil, err
		}
	}
	return http.ReadResponse(bufio.NewReader(bytes.NewReader(f.replies[key])), r)
}

// failsWhenTheHostDoes has the host go wrong in each way, at each request of each question.
func (c contract) failsWhenTheHostDoes(pull Pull) {
	client := c.client(alice)
	for name, ask := range questions(c.t.Context(), pull) {
		sound := &failingAfter{good: maxPages, replies: map[string][]byte{}}
		client.http.Transport = sound
		testkit.NoError(c.t, ask(newHost(client)))
		for good := range sound.seen {
			for _, fault := range faults {
				failing := &failingAfter{good: good, fault: fault, replies: sound.replies}
				client.http.Transport = failing
				err, want := ask(newHost(client)), fault.code
				// GitHub says who may write only to a token that may.
				if client.address.Kind == GitHub && want == CodeRefused && fault.status == http.StatusForbidden && strings.HasSuffix(failing.failed, "/permission") {
					want = CodeNoToken
				}
				wantUnchecked(c.t, fmt.Sprintf("%s with %v after %d requests", name, fault, good), err, client, want)
			}
		}
	}
}

func TestAHostThatIsDownSlowOrEndless(t *testing.T) {
	t.Parallel()
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	closed := httptest.NewServer(nil)
	down := clientOf(t, GitLab, closed.URL+"/owner/shop", "the-token")
	silent := served(t, GitLab, hang)
	stalling := served(t, GitLab, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "[")
		w.(http.Flusher).Flush()
		hang(w, r)
	})
	silent.http.Timeout, stalling.http.Timeout = 50*time.Millisecond, 50*time.Millisecond
	huge := served(t, GitLab, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "[]", strings.Repeat(" ", maxReply)) })
	endless := served(t, GitLab, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Next-Page", "2")
		fmt.Fprint(w, "[]")
	})
	closed.Close()
	for _, row := range []struct {
		what string
		c    *client
		code string
	}{{"down", down, CodeUnreachable}, {"silent", silent, CodeUnreachable}, {"stalling", stalling, CodeUnreachable}, {"huge", huge, CodeGarbled}, {"endless", endless, CodeGarbled}} {
		_, err := newHost(row.c).PullsWith(t.Context(), commit(1))
		wantUnchecked(t, row.what, err, row.c, row.code)
	}
}

func TestRetries(t *testing.T) {
	t.Parallel()
	const noon, quarter = "Thu, 01 Jan 2026 12:00:00 GMT", 250 * time.Millisecond
	inNine := fmt.Sprint(time.Date(2026, 1, 1, 12, 0, 9, 0, time.UTC).Unix())
	for what, row := range map[string]struct {
		method           string
		status, failures int
		header           []string
		waits            []time.Duration
		succeeds         bool
	}{
		"a passing fault":      {"GET", 502, 2, nil, []time.Duration{quarter, time.Second}, true},
		"a lasting one":        {"PATCH", 502, 9, nil, []time.Duration{quarter, time.Second}, false},
		"a POST":               {"POST", 502, 1, nil, nil, false},
		"a refusal":            {"GET", 403, 1, []string{"X-RateLimit-Remaining", "12", "X-RateLimit-Reset", inNine}, nil, false},
		"seconds":              {"GET", 429, 1, []string{"Retry-After", "7"}, []time.Duration{7 * time.Second}, true},
		"a date":               {"GET", 503, 1, []string{"Retry-After", "Thu, 01 Jan 2026 12:00:30 GMT"}, []time.Duration{30 * time.Second}, true},
		"GitHub's limit":       {"GET", 403, 1, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", inNine}, []time.Duration{9 * time.Second}, true},
		"GitLab's limit":       {"GET", 429, 1, []string{"RateLimit-Remaining", "0", "RateLimit-Reset", inNine}, []time.Duration{9 * time.Second}, true},
		"a limit with no time": {"GET", 429, 1, nil, []time.Duration{time.Minute}, true},
		"too long to wait":     {"GET", 429, 1, []string{"Retry-After", "3600"}, nil, false},
	} {
		var requests atomic.Int64
		c := served(t, GitHub, func(w http.ResponseWriter, _ *http.Request) {
			if int(requests.Add(1)) <= row.failures {
				for pair := range slices.Chunk(append(row.header, "Date", noon), 2) {
					w.Header().Set(pair[0], pair[1])
				}
				w.WriteHeader(row.status)
			}
		})
		var waits []time.Duration
		c.sleep = func(_ context.Context, wait time.Duration) error {
			waits = append(waits, wait)
			return nil
		}
		_, err := c.do(t.Context(), row.method, c.address.api(), nil)
		testkit.Equal(t, what+": succeeds", err == nil, row.succeeds)
		testkit.Equal(t, what+": waits", waits, row.waits)
		testkit.Equal(t, what+": requests", int(requests.Load()), len(row.waits)+1)
	}
}

func TestATokenStaysWithItsHost(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s reached another server", r.URL) }))
	defer elsewhere.Close()
	c := served(t, GitHub, func(w http.ResponseWriter, r *http.Request) {
		switch path := strings.TrimPrefix(r.URL.Path, "/api/v3"); {
		case r.Header.Get("Authorization") != "Bearer the-token":
			w.WriteHeader(http.StatusUnauthorized)
		case path == "/away":
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case path == "/renamed":
			http.Redirect(w, r, "/api/v3/user", http.StatusMovedPermanently)
		case path == "/round":
			http.Redirect(w, r, "/api/v3/round", http.StatusFound)
		case path == "/user":
			fmt.Fprint(w, `{"id": 1}`)
		case r.FormValue("page") == "":
			w.Header().Set("Link", "<"+elsewhere.URL+`/users?page=2>; rel="next"`)
			fmt.Fprint(w, `[{"id": 1}]`)
		default:
			fmt.Fprint(w, `[{"id": 2}]`)
		}
	})
	for _, request := range [][2]string{{"GET", "/away"}, {"GET", "/round"}, {"POST", "/renamed"}} {
		_, err := send[user](t.Context(), c, request[0], request[1], nil)
		wantUnchecked(t, request[1], err, c, CodeRefused)
	}
	_, err := get[user](t.Context(), c, "/renamed")
	testkit.NoError(t, err)
	users, err := list[user](t.Context(), c, "/users", nil)
	testkit.NoError(t, err)
	testkit.Equal(t, "both pages, from the host itself", users, []user{{ID: 1}, {ID: 2}})
}
