// Package grants keeps the record of what an agent may do without asking: requests,
// decisions and spends, in a ledger that counts only in the clone that wrote it.
package grants

import (
	"time"

	"gitpf/internal/tool"
)

// Type says how long a grant holds.
type Type string

// The types of grant.
const (
	Once    Type = "once"
	Session Type = "session"
	Always  Type = "always"
)

// Status says where a request or grant stands.
type Status string

// Only a Granted one allows anything.
const (
	Pending Status = "pending"
	Granted Status = "granted"
	Denied  Status = "denied"
	Spent   Status = "spent"
	Revoked Status = "revoked"
	Dropped Status = "dropped"
)

// Request asks for a permission.
type Request struct {
	// Tool is `Bash`, `Write` for every way to edit a file, `Read`, `WebFetch`, or the host's name for another tool.
	Tool   tool.Name `json:"tool"`
	Scope  string    `json:"scope"`
	Reason string    `json:"reason"`
	Type   Type      `json:"grant_type"`
	// Session is the only one in which it holds, or empty for all.
	Session string `json:"session"`
	// LiftsSandbox lets it allow a call that the host then runs outside its sandbox. Earlier releases ignore it, and drop it when they write.
	LiftsSandbox bool `json:"lifts_sandbox,omitempty"`
}

// Rule is what the request would allow.
func (r Request) Rule() tool.Rule { return tool.Rule{Tool: r.Tool, Scope: r.Scope} }

// Grant is a request, and what became of it.
type Grant struct {
	ID string `json:"id"`
	Request
	Status      Status    `json:"status"`
	RequestedAt time.Time `json:"requested_at"`
	GrantedAt   time.Time `json:"granted_at,omitzero"`
	// UsesRemaining is set once a request of the type once is granted.
	UsesRemaining *int `json:"uses_remaining,omitempty"`
}

func (g Grant) with(status Status) Grant {
	g.Status, g.UsesRemaining = status, nil
	switch {
	case g.Type != Once || g.GrantedAt.IsZero():
	case status == Granted:
		g.UsesRemaining = new(1)
	default:
		g.UsesRemaining = new(0)
	}
	return g
}

func (g Grant) holdsIn(session string) bool {
	return g.Status == Granted && (g.Session == session && session != "" || g.Session == "" && g.Type != Session)
}
