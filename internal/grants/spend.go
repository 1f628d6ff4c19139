package grants

import (
	"encoding/json"
	"slices"
	"time"

	"gitpf/internal/grants/scope"
	"gitpf/internal/tool"
)

// A spend is remembered this long, for a second delivery of its call or a refund.
const (
	maxSpends   = 32
	spendMemory = time.Hour
)

type spend struct {
	At time.Time `json:"at"`
	// Call and Input are keyed digests. Call is empty where the host gave no id.
	Call   string  `json:"call,omitempty"`
	Input  string  `json:"input"`
	Grants []Grant `json:"grants"`
}

// Use is a call that wants to be allowed, and the rules that policy adds to the grants.
type Use struct {
	Root          string
	Call          tool.Call
	Session       string
	Presets, Deny []tool.Rule
}

func (l *Ledger) recentSpends() []spend {
	spends := l.last.State.Spends
	for len(spends) > 0 && l.Origin.At.Sub(spends[0].At) > spendMemory {
		spends = spends[1:]
	}
	return spends
}

func (l *Ledger) spendOf(call tool.Call, session string) spend {
	s := spend{At: l.Origin.At}
	if call.ID != "" {
		s.Call = l.clone.digest("call", session, call.ID)
	}
	// A command may change the folder before its failure is reported.
	call.ID, call.Dir = "", ""
	input, _ := json.Marshal(call) // It holds only text and truth values.
	s.Input = l.clone.digest("input", session, string(input))
	return s
}

// Judge decides on a call and changes nothing. An allow holds only once the grants in cost are spent.
func (l *Ledger) Judge(use Use) (outcome scope.Outcome, cost []Grant) {
	var allow []tool.Rule
	if !use.Call.Unsandboxed {
		allow = slices.Clone(use.Presets)
	}
	var once []Grant
	for _, g := range l.last.State.Live {
		switch {
		case !g.holdsIn(use.Session), use.Call.Unsandboxed && !g.LiftsSandbox:
		case g.Type == Once:
			once = append(once, g)
		default:
			allow = append(allow, g.Rule())
		}
	}
	for _, g := range l.paidBy(use) {
		allow = append(allow, g.Rule())
	}
	// The first rule that covers is used, so those that cost go last.
	free := len(allow)
	for _, g := range once {
		allow = append(allow, g.Rule())
	}
	outcome = scope.Decide(use.Root, use.Call, allow, use.Deny)
	for i, g := range once {
		if outcome.Decision == scope.Allow && slices.Contains(outcome.Used, free+i) {
			cost = append(cost, g)
		}
	}
	return outcome, cost
}

// paidBy lists what an earlier delivery of the same call spent.
func (l *Ledger) paidBy(use Use) (paid []Grant) {
	recent := l.recentSpends()
	if use.Call.ID == "" || len(recent) == 0 {
		return nil
	}
	this := l.spendOf(use.Call, use.Session)
	for _, past := range recent {
		if past.Call == this.Call && past.Input == this.Input {
			paid = append(paid, past.Grants...)
		}
	}
	return paid
}

// Spend is Judge that pays the cost. If that cannot be recorded, the answer is to ask.
func (l *Ledger) Spend(use Use) (scope.Outcome, error) {
	outcome, cost := l.Judge(use)
	if len(cost) == 0 {
		return outcome, nil
	}
	after, this := l.draft(), l.spendOf(use.Call, use.Session)
	for _, g := range cost {
		after.take(func(live Grant) bool { return live.ID == g.ID })
		this.Grants = append(this.Grants, g.with(Spent))
	}
	after.Spends = append(after.Spends[max(0, len(after.Spends)+1-maxSpends):], this)
	if err := l.write(spent, after, this.Grants...); err != nil {
		return scope.Outcome{Decision: scope.Ask}, err
	}
	return outcome, nil
}

// Refundable lists what a call spent, and would get back if it failed.
func (l *Ledger) Refundable(call tool.Call, session string) (found []Grant) {
	recent := l.recentSpends()
	if len(recent) == 0 {
		return nil
	}
	this := l.spendOf(call, session)
	for _, past := range recent {
		switch {
		case past.Input != this.Input:
		case past.Call == this.Call && this.Call != "":
			return past.Grants
		// A host may name a call only once it has run.
		case past.Call == "":
			found = past.Grants
		}
	}
	return found
}

// Refund gives back what a failed call spent.
func (l *Ledger) Refund(call tool.Call, session string) error {
	after := l.draft()
	var back []Grant
	for _, g := range l.Refundable(call, session) {
		after.take(func(past Grant) bool { return past.ID == g.ID })
		back = append(back, g.with(Granted))
	}
	if len(back) == 0 {
		return nil
	}
	after.Live = append(after.Live, back...)
	return l.write(refunded, after, back...)
}
