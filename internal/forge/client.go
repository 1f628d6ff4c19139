package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gitpf/internal/refusal"
)

const (
	maxTries     = 3
	maxRedirects = 5
	maxReply     = 16 << 20
)

// client makes the requests of one repository's host.
type client struct {
	address Address
	token   string
	http    http.Client
	sleep   func(context.Context, time.Duration) error
}

func newClient(address Address, token string) *client {
	return &client{address: address, token: token, sleep: sleep, http: http.Client{Timeout: 20 * time.Second, CheckRedirect: stayOnHost}}
}

// path is of something in the repository, from the API's root.
func (c *client) path(format string, args ...any) string {
	root := repoPath
	if c.address.Kind == GitLab {
		root = projectPath
	}
	return root(c.address.Path) + fmt.Sprintf(format, args...)
}

// stayOnHost follows a renamed repository. It stops at any other redirect, which is then a refusal.
func stayOnHost(next *http.Request, before []*http.Request) error {
	first := before[0]
	if len(before) > maxRedirects || next.URL.Scheme != first.URL.Scheme || plainHost(next.URL) != plainHost(first.URL) || next.Method != first.Method {
		return http.ErrUseLastResponse
	}
	return nil
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// whole is a reply that can tell whether it has what its kind always has. Any JSON object decodes without error.
type whole interface{ isWhole() bool }

func get[T whole](ctx context.Context, c *client, path string) (T, error) {
	return send[T](ctx, c, http.MethodGet, path, nil)
}

// send makes a request whose reply is one object. The path begins at the API's root.
func send[T whole](ctx context.Context, c *client, method, path string, body any) (value T, err error) {
	got, err := c.do(ctx, method, c.address.api()+path, body)
	if err == nil && (json.Unmarshal(got.body, &value) != nil || !value.isWhole()) {
		err = c.garbled(path)
	}
	return value, err
}

// do returns a successful reply or a refusal. A POST is sent once, since one that seemed to fail may have worked.
func (c *client) do(ctx context.Context, method, address string, body any) (reply, error) {
	for try := 1; ; try++ {
		got, err := c.once(ctx, method, address, body)
		if err == nil && got.status/100 == 2 {
			return got, nil
		}
		wait, worthIt := pause(got, err, try)
		if !worthIt || try == maxTries || method == http.MethodPost || c.sleep(ctx, wait) != nil {
			return got, c.failure(method, address, got, err)
		}
	}
}

var errTooLong = errors.New("its reply is too long")

func (c *client) once(ctx context.Context, method, address string, body any) (reply, error) {
	var content bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&content).Encode(body); err != nil {
			return reply{}, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &content)
	if err != nil {
		return reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("User-Agent", "git-pf")
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.address.Kind == GitHub {
		request.Header.Set("Accept", "application/vnd.github+json")
		request.Header.Set("X-GitHub-Api-Version", gitHubVersion)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return reply{}, failed.Err
	} else if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if len(data) > maxReply {
		err = errTooLong
	}
	return reply{response.StatusCode, response.Header, data}, err
}

// refused is the host's "no", for the few callers to whom some of them are answers.
type refused struct {
	status int
	said   string
	cause  *refusal.Error
}

func (r *refused) Error() string { return r.cause.Message }
func (r *refused) Unwrap() error { return r.cause }

// answered reports whether err is a refusal with this status, in which the host said these words.
func answered(err error, status int, words string) bool {
	no, ok := errors.AsType[*refused](err)
	return ok && no.status == status && strings.Contains(no.said, words)
}

func (c *client) failure(method, address string, got reply, err error) error {
	const later = "try again later; nothing is lost"
	host := c.address.Site.Host
	path, _, _ := strings.Cut(strings.TrimPrefix(address, c.address.api()), "?")
	if wait, limited := rateLimit(got); limited {
		return refusal.CannotCheck(CodeUnreachable, "%s has had too many requests with this token", host).WithFix("try again in %s", max(wait, time.Second).Round(time.Second))
	}
	switch {
	case errors.Is(err, errTooLong):
		return c.garbled(path)
	case isTimeout(err):
		return refusal.CannotCheck(CodeUnreachable, "%s did not answer in time", host).WithFix(later)
	case err != nil:
		return refusal.CannotCheck(CodeUnreachable, "cannot reach %s: %s", host, c.quotable(err.Error())).WithFix(later)
	case got.status >= http.StatusInternalServerError:
		return refusal.CannotCheck(CodeUnreachable, "%s failed at %s %s with status %d", host, method, path, got.status).WithFix(later)
	}
	said := c.quotable(cmp.Or(complaint(got.body), http.StatusText(got.status)))
	cause := refusal.CannotCheck(CodeRefused, "%s refused %s %s with status %d: %s", host, method, path, got.status, said)
	switch {
	case got.status < http.StatusBadRequest:
		cause.Fix = "a token does not follow this redirect; if the repository has moved: git remote set-url origin URL"
	case got.status == http.StatusUnauthorized:
		_, cause.Fix = tokenVariables(c.address)
		cause.Fix = "the token is wrong or has expired: " + cause.Fix
	case got.status == http.StatusForbidden || got.status == http.StatusNotFound:
		cause.Fix = "see that the token has access to the pull requests of " + c.address.String()
	default:
		cause.Fix = "mend what the host names, at " + c.address.String()
	}
	return &refused{got.status, said, cause}
}

func (c *client) garbled(path string) error {
	path, _, _ = strings.Cut(path, "?")
	return refusal.CannotCheck(CodeGarbled, "the reply of %s to %s is not one that %s gives", c.address.Site.Host, path, c.address.Kind).
		WithFix("check forge.kind and forge.url, and any proxy on the way")
}

// complaint reads an error's body. GitLab's message may be a list or an object.
func complaint(body []byte) string {
	var said struct {
		Message, Error json.RawMessage
		Errors         []struct{ Message string }
	}
	_ = json.Unmarshal(body, &said) // Whatever part of it fits is worth showing.
	parts := []string{strings.Trim(cmp.Or(string(said.Message), string(said.Error)), `["]`)}
	for _, detail := range said.Errors {
		parts = append(parts, detail.Message)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// quotable makes a host's words one short line, without the token, which some hosts say back.
func (c *client) quotable(said string) string {
	const longest = 300
	said = strings.ReplaceAll(said, c.token, "***")
	letters := []rune(strings.Join(strings.FieldsFunc(said, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0x9f }), " "))
	return string(letters[:min(len(letters), longest)])
}
