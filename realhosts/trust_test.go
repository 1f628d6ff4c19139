//go:build realhosts

package realhosts

import (
	"encoding/json"
	"fmt"
	"strings"

	"gitpf/internal/testkit"
)

// trustInCodex makes the calls that Codex's own interface makes when a person trusts the folder, and then its hooks.
func (p project) trustInCodex() {
	p.t.Helper()
	input, output := p.start("app-server")
	replies, id := json.NewDecoder(output), 0
	call := func(method, params string) json.RawMessage {
		id++
		fmt.Fprintf(input, `{"id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		for {
			var reply struct {
				ID            int
				Result, Error json.RawMessage
			}
			testkit.NoError(p.t, replies.Decode(&reply))
			if reply.Error != nil {
				p.t.Fatalf("%s: %s", method, reply.Error)
			}
			if reply.ID == id {
				return reply.Result
			}
		}
	}
	save := func(key, value string) {
		call("config/batchWrite", fmt.Sprintf(`{"edits":[{"keyPath":%q,"value":%s,"mergeStrategy":"upsert"}],"reloadUserConfig":true}`, key, value))
	}
	call("initialize", `{"clientInfo":{"name":"realhosts","version":"1"}}`)
	save("projects", `{`+encode(p.dir)+`:{"trust_level":"trusted"}}`)
	var listed struct {
		Data []struct {
			Hooks []struct{ Key, CurrentHash string }
		}
	}
	testkit.NoError(p.t, json.Unmarshal(call("hooks/list", `{"cwds":[`+encode(p.dir)+`]}`), &listed))
	var trusted []string
	for _, hook := range listed.Data[0].Hooks {
		trusted = append(trusted, encode(hook.Key)+`:{"trusted_hash":`+encode(hook.CurrentHash)+`}`)
	}
	save("hooks.state", "{"+strings.Join(trusted, ",")+"}")
	testkit.NoError(p.t, input.Close())
}
