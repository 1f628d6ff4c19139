package model

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/agents/role"
)

// Tier is a class of model, whatever the provider.
type Tier string

// The tiers, and the model that leaves the choice to the host.
const (
	Fast      Tier = "fast"
	Mid       Tier = "mid"
	Reasoning Tier = "reasoning"

	Inherit = "inherit"
)

func tiers() []Tier { return []Tier{Fast, Mid, Reasoning} }

func (t Tier) rank() int { return slices.Index(tiers(), t) }

func (t Tier) moved(by int) Tier {
	return tiers()[min(max(t.rank()+by, Fast.rank()), Reasoning.rank())]
}

func (t Tier) cost() int { return []int{1, 3, 15}[t.rank()] }

const (
	quality  = "quality"
	balanced = "balanced"
	budget   = "budget"
)

// Profiles lists the profiles, the dearest first.
func Profiles() []string { return []string{quality, balanced, budget} }

// row is a role's tier in each of Profiles.
type row struct {
	role  string
	tiers [3]Tier
}

func table() []row {
	builds, studies, judges := [3]Tier{Reasoning, Reasoning, Mid}, [3]Tier{Reasoning, Mid, Fast}, [3]Tier{Reasoning, Reasoning, Fast}
	return []row{
		{"planner", builds}, {"dev", builds}, {"tea", builds}, {"worker", builds},
		{"researcher", studies}, {"plan-checker", studies}, {"reviewer", judges}, {"scout", judges},
	}
}

func tierIn(profile, name string) Tier {
	tiers := [3]Tier{Reasoning, Mid, Mid}
	for _, row := range table() {
		if row.role == name {
			tiers = row.tiers
		}
	}
	return tiers[slices.Index(Profiles(), profile)]
}

// roleOf knows a role in any spelling, and by the name that PAN has for it.
func roleOf(agent string) string {
	name := strings.TrimPrefix(role.Canonical(agent), "pan-")
	return cmp.Or(map[string]string{"executor": "dev", "verifier": "reviewer", "mapper": "scout"}[name], name)
}

// Cost is a profile's relative cost, for one turn of each role in the table.
type Cost struct {
	Profile string  `json:"profile"`
	Roles   int     `json:"roles"`
	Total   int     `json:"total"`
	Average float64 `json:"average"`
}

// Costs gives the cost of each profile.
func Costs() []Cost {
	var costs []Cost
	for column, profile := range Profiles() {
		cost := Cost{Profile: profile, Roles: len(table())}
		for _, row := range table() {
			cost.Total += row.tiers[column].cost()
		}
		cost.Average = float64(cost.Total) / float64(cost.Roles)
		costs = append(costs, cost)
	}
	return costs
}
