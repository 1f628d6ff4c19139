package model

import (
	"fmt"
	"strings"

	"gitpf/internal/plan"
	"gitpf/internal/policy"
)

// facts is all that a choice rests on.
type facts struct {
	role    string
	models  policy.Models
	routing policy.Routing
	// asked is the caller's pin, and epic the epic's.
	asked, epic          Tier
	size                 size
	hints                Hints
	failures, rejections int
	venue                venue
}

// size is what the ledger says of a story's complexity.
type size struct {
	files, waves, requirements int
	architectural              bool
}

func (s size) score() (score int) {
	for _, over := range []bool{s.files > 5, s.files > 15, s.waves > 1, s.waves > 3, s.requirements > 2, s.requirements > 5} {
		if over {
			score++
		}
	}
	if s.architectural {
		score += 3
	}
	return score
}

func choose(f facts) Resolution {
	r := Resolution{Agent: f.role, Profile: f.models.Profile, Provider: f.venue.provider, Host: f.venue.host}
	pinned, id := f.override()
	switch {
	case f.asked != "" && f.models.Profile != quality:
		id = ""
		r.step("pin", f.asked, "the caller asks for it")
	case pinned != "":
		r.step("override", pinned, "models.overrides.%s pins it", f.role)
	case f.epic != "":
		r.step("epic", f.epic, "the story's epic pins it")
	default:
		r.step("profile", tierIn(f.models.Profile, f.role), "%s in the %s profile", f.role, f.models.Profile)
		r.weigh(f.size, f.routing)
		r.heed(f.hints)
		r.escalate(f)
	}
	var why string
	r.Model, r.Note, why = f.venue.model(r.Tier, id, f.models.IDs)
	r.step("provider", r.Tier, "%s", why)
	return r
}

func (r *Resolution) step(rule string, tier Tier, format string, args ...any) {
	r.Tier, r.Steps = tier, append(r.Steps, Step{rule, tier, fmt.Sprintf(format, args...)})
}

// override gives the role's pin. A model id has the profile's tier, for want of its own.
func (f facts) override() (tier Tier, id string) {
	for _, override := range f.models.Overrides {
		if roleOf(override.Role) != f.role {
			continue
		}
		if named, err := plan.ParseTier(override.Value); err == nil {
			return Tier(named), ""
		} else if strings.EqualFold(override.Value, Inherit) {
			return Reasoning, Inherit
		}
		return tierIn(f.models.Profile, f.role), override.Value
	}
	return "", ""
}

func (r *Resolution) weigh(s size, routing policy.Routing) {
	if routing.Strategy != "complexity" {
		return
	}
	if s == (size{}) {
		r.step("complexity", r.Tier, "no story says how large the work is")
		return
	}
	by := 0
	if s.score() <= routing.DowngradeMax {
		by = -1
	} else if s.score() >= routing.UpgradeMin {
		by = 1
	}
	r.step("complexity", r.Tier.moved(by), "score %d (files %d, wave %d, requirements %d, architectural %t); down at %d, up at %d",
		s.score(), s.files, s.waves, s.requirements, s.architectural, routing.DowngradeMax, routing.UpgradeMin)
}

func (r *Resolution) heed(hints Hints) {
	const large, small = 700_000, 50_000
	switch {
	case hints.ContextEstimate > large:
		r.step("hints", Reasoning, "the context is over %d tokens", large)
	case hints.NeedsThinking && r.Tier == Fast:
		r.step("hints", Mid, "the work needs thinking")
	case hints.CacheWarm && !hints.NeedsThinking && hints.ContextEstimate > 0 && hints.ContextEstimate < small && r.Tier == Mid:
		r.step("hints", Fast, "the cache is warm and the context is under %d tokens", small)
	}
}

func (r *Resolution) escalate(f facts) {
	retries := f.failures + f.rejections
	if retries == 0 {
		return
	}
	r.step("escalation", r.Tier.moved(min(retries, f.routing.MaxEscalations)),
		"failed attempts %d, rejections %d; routing.max_escalations is %d", f.failures, f.rejections, f.routing.MaxEscalations)
}
