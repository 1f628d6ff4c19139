//go:build realhosts

package realhosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// move is one answer of the model: a tool call or, without a tool, the words that end its turn.
type move struct {
	tool string
	// namespace holds the tool, for some of Codex's.
	namespace string
	args      map[string]string
	// json holds the arguments where they are not all strings.
	json string
	say  string
	// tokens is the size of the context that Claude Code and Codex are told, if not 1000.
	tokens int
	// inCode makes the call from JavaScript, which is all that Codex offers its own models.
	inCode bool
	// wait, if set, holds the answer back until it returns.
	wait func()
}

func (m move) arguments() string  { return cmp.Or(m.json, encode(m.args)) }
func (m move) contextTokens() int { return cmp.Or(m.tokens, 1000) }

// model plays a script, whose last move repeats, in the protocol of whichever host calls it.
type model struct {
	url    string
	t      *testing.T
	script []move
	// partner, if set, answers a tandem partner, who talks at the same time.
	partner *model

	mu sync.Mutex
	// heard[i] is what the host had added to the conversation before move i, as JSON.
	heard []string
	// whole[i] is all of that conversation.
	whole []string
}

func newModel(t *testing.T, script []move) *model {
	m := &model{t: t, script: script}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) transcript() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string(nil), m.heard...)
}

func (m *model) conversations() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.whole)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages, Contents, Input, Tools []json.RawMessage }
	if r.Method == http.MethodHead && "http://"+r.Host == m.url {
		return // Claude Code opens its connection early.
	}
	// The server is also the host's proxy, so a call to anywhere else ends here.
	if "http://"+r.Host != m.url || json.NewDecoder(r.Body).Decode(&request) != nil {
		m.t.Errorf("the host made a request that is not for the model: %s %s", r.Method, r.RequestURI)
		http.Error(w, "not a model request", http.StatusForbidden)
		return
	}
	// A request without tools is the host's own, as for a title.
	next, turn := move{say: "Title"}, 0
	inCodeMode := len(request.Input) > 0 && strings.Contains(string(request.Input[0]), `"type":"additional_tools"`)
	if len(request.Tools) > 0 || inCodeMode {
		conversation, player := slices.Concat(request.Messages, request.Contents, request.Input), m
		if m.partner != nil && strings.Contains(fmt.Sprintf("%s", conversation), "You are the tandem partner") {
			player = m.partner
		}
		next, turn = player.play(conversation)
	}
	if next.wait != nil {
		next.wait()
	}
	next.inCode = inCodeMode
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, stream(r.URL.Path, next, turn))
}

func (m *model) play(conversation []json.RawMessage) (next move, turn int) {
	var news, whole strings.Builder
	for _, raw := range conversation {
		var message struct{ Role, Type string }
		if err := json.Unmarshal(raw, &message); err != nil {
			m.t.Error(err)
		}
		news.Write(raw)
		whole.Write(raw)
		if message.Role == "assistant" || message.Role == "model" || message.Type == "function_call" || message.Type == "custom_tool_call" {
			news.Reset()
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	turn = len(m.heard)
	m.heard, m.whole = append(m.heard, news.String()), append(m.whole, whole.String())
	return m.script[min(turn, len(m.script)-1)], turn
}
