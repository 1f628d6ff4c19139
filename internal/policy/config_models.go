package policy

import (
	"strings"

	"gitpf/internal/lazy"
)

// Models says which model each role gets.
type Models struct {
	// Profile is balanced, quality or budget.
	Profile   string
	Overrides []ModelOverride
	IDs       []ModelID
}

// ModelOverride pins a role to a tier, a tier's alias or a model id.
type ModelOverride struct{ Role, Value string }

// ModelID is a provider's model for a tier.
type ModelID struct{ Provider, Tier, ID string }

// Routing says how a tier moves with the work.
type Routing struct {
	// Strategy is static or complexity.
	Strategy, Provider string
	MaxEscalations     int
	// A complexity up to DowngradeMax drops a tier, and one from UpgradeMin raises it.
	DowngradeMax, UpgradeMin int
}

// modelID cannot be taken for an option on a host's command line.
var modelID = lazy.Regexp(`^[A-Za-z0-9][\w.:/@+\[\]=,-]{0,255}$`)

// IsModelID reports whether text can name a model or a provider.
func IsModelID(text string) bool { return modelID.MatchString(text) }

func readModels(f field) Models {
	models := Models{Profile: f.get("profile").asChoice()}
	overrides, providers := f.get("overrides"), f.get("providers")
	for _, e := range overrides.pairs() {
		if value := readModelID(overrides.get(canonical(e.key))); value != "" {
			models.Overrides = append(models.Overrides, ModelOverride{e.key, value})
		}
	}
	for _, e := range providers.pairs() {
		for _, tier := range []string{"reasoning", "mid", "fast"} {
			if id := readModelID(providers.get(canonical(e.key)).get(tier)); id != "" {
				models.IDs = append(models.IDs, ModelID{strings.ToLower(e.key), tier, id})
			}
		}
	}
	return models
}

func readModelID(f field) string {
	id := f.asText()
	if id != "" && !IsModelID(id) {
		f.fail("write one word that starts with a letter or digit", "cannot be %q", id)
	}
	return id
}

func readRouting(f field) Routing {
	thresholds := f.get("complexity_thresholds")
	routing := Routing{
		Strategy: f.get("strategy").asChoice(), Provider: strings.ToLower(readModelID(f.get("provider"))),
		MaxEscalations: f.get("max_escalations").orDefault().asCount(),
		DowngradeMax:   thresholds.get("downgrade_max").orDefault().asCount(), UpgradeMin: thresholds.get("upgrade_min").orDefault().asCount(),
	}
	if routing.DowngradeMax >= routing.UpgradeMin {
		thresholds.fail("keep downgrade_max below upgrade_min", "overlap: %d and %d", routing.DowngradeMax, routing.UpgradeMin)
	}
	return routing
}

// listedAs gives a key as configKeys has it, with NAME for the part that the user chooses.
func listedAs(key string) string {
	for _, parent := range []string{"models.overrides.", "models.providers."} {
		if rest, under := strings.CutPrefix(key, parent); under {
			if _, inner, nested := strings.Cut(rest, "."); nested {
				return parent + "NAME." + inner
			}
			return parent + "NAME"
		}
	}
	return key
}
