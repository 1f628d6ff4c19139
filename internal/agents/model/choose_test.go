package model

import (
	"slices"
	"testing"
	"testing/fstest"

	"gitpf/internal/policy"
)

func configured(t *testing.T, yaml string, f facts) Resolution {
	t.Helper()
	config, warnings, err := policy.ParseConfig([]byte(yaml))
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	f.models, f.routing = config.Models, config.Routing
	f.venue = locate(fstest.MapFS{}, f.venue.host, []venue{{provider: config.Routing.Provider}})
	return choose(f)
}

func TestEveryCell(t *testing.T) {
	for _, row := range []struct {
		roles []string
		want  [3]Tier
	}{
		{[]string{"planner", "executor", "dev", "tea", "worker", "/pf-Dev"}, [3]Tier{Reasoning, Reasoning, Mid}},
		{[]string{"researcher", "plan-checker", "Plan Checker", "pan-plan-checker"}, [3]Tier{Reasoning, Mid, Fast}},
		{[]string{"verifier", "reviewer", "mapper", "scout"}, [3]Tier{Reasoning, Reasoning, Fast}},
		{[]string{"sm", "architect", "tech-writer", "translator"}, [3]Tier{Reasoning, Mid, Mid}},
	} {
		for _, name := range row.roles {
			for i, profile := range []string{"quality", "balanced", "budget"} {
				if got := configured(t, "models: {profile: "+profile+"}", facts{role: roleOf(name)}).Tier; got != row.want[i] {
					t.Errorf("%s in %s: got %s, want %s", name, profile, got, row.want[i])
				}
			}
		}
	}
	want := []Cost{{"quality", 8, 120, 15}, {"balanced", 8, 96, 12}, {"budget", 8, 16, 2}}
	if got := Costs(); !slices.Equal(got, want) {
		t.Errorf("costs: got %v, want %v", got, want)
	}
}

func TestOrder(t *testing.T) {
	const (
		routed = "routing: {strategy: complexity}\n"
		cheap  = "models: {profile: budget}\n"
		pinned = "models: {overrides: {researcher: haiku}}\n"
	)
	small, large := size{files: 1}, size{files: 16, waves: 4, requirements: 6}
	huge, warm := Hints{ContextEstimate: 700_001}, Hints{CacheWarm: true, ContextEstimate: 49_999}
	for _, c := range []struct {
		name, config string
		facts        facts
		want         Tier
	}{
		{"the caller beats an override", pinned, facts{asked: Mid}, Mid},
		{"but not the quality profile", "models: {profile: quality}", facts{asked: Fast}, Reasoning},
		{"an override beats all else", pinned + routed, facts{epic: Mid, size: large, hints: huge, failures: 2}, Fast},
		{"the epic beats the rest", routed, facts{epic: Fast, size: large, hints: huge, rejections: 2}, Fast},
		{"static ignores size", "", facts{size: large}, Mid},
		{"large goes up", routed, facts{size: large}, Reasoning},
		{"by one tier only", routed + cheap, facts{size: size{16, 4, 6, true}}, Mid},
		{"a score of 5 stays", routed, facts{size: size{files: 16, architectural: true}}, Mid},
		{"a score of 3 stays", routed, facts{size: size{6, 2, 3, false}}, Mid},
		{"a score of 2 goes down", routed, facts{size: size{15, 3, 2, false}}, Fast},
		{"fast is the floor", routed + cheap, facts{size: small}, Fast},
		{"an unknown size stays", routed, facts{}, Mid},
		{"own thresholds", "routing: {strategy: complexity, complexity_thresholds: {downgrade_max: 0, upgrade_min: 1}}", facts{size: size{files: 6}}, Reasoning},
		{"hints follow complexity", routed, facts{size: small, hints: Hints{NeedsThinking: true}}, Mid},
		{"a huge context", cheap, facts{hints: huge}, Reasoning},
		{"a context at the limit", cheap, facts{hints: Hints{ContextEstimate: 700_000}}, Fast},
		{"a warm cache", "", facts{hints: warm}, Fast},
		{"a warm cache of unknown size", "", facts{hints: Hints{CacheWarm: true}}, Mid},
		{"a warm cache, with thinking", "", facts{hints: Hints{1000, true, true}}, Mid},
		{"escalation follows hints", "", facts{hints: warm, failures: 1}, Mid},
		{"escalation is capped", cheap, facts{failures: 2, rejections: 2}, Mid},
		{"failures and rejections add up", cheap + "routing: {max_escalations: 5}", facts{failures: 1, rejections: 1}, Reasoning},
		{"escalation is off", cheap + "routing: {max_escalations: 0}", facts{failures: 2}, Fast},
		{"any role escalates", "", facts{role: "sm", failures: 2}, Reasoning},
		{"reasoning is the ceiling", "", facts{role: "sm", hints: huge, failures: 2}, Reasoning},
	} {
		if c.facts.role == "" {
			c.facts.role = "researcher"
		}
		if got := configured(t, c.config, c.facts); got.Tier != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got.Steps, c.want)
		}
	}
}

func TestModelIDs(t *testing.T) {
	override := func(id string) string { return "models: {overrides: {researcher: '" + id + "'}}\n" }
	provider := func(name string) string { return "routing: {provider: " + name + "}\n" }
	for _, c := range []struct {
		host, config, want string
		noted              bool
	}{
		{"", "", "sonnet", false},
		{"claude", override("opus"), Inherit, false},
		{"claude", "models: {profile: quality, providers: {anthropic: {reasoning: opus}}}", "opus", false},
		{"claude", override("anthropic/claude-x"), "claude-x", false},
		{"claude", provider("google"), Inherit, true},
		{"codex", "", "gpt-6-sol", false},
		{"codex", provider("ollama") + "models: {providers: {ollama: {mid: 'qwen3:8b'}}}", "qwen3:8b", false},
		{"gemini", override("haiku"), "gemini-3.5-flash-lite", false},
		{"gemini", provider("anthropic"), Inherit, true},
		{"gemini", provider("default"), Inherit, true},
		{"gemini", override("claude-x"), Inherit, true},
		{"gemini", override("sonnet[1m]"), Inherit, true},
		{"cursor", provider("anthropic"), Inherit, true},
		{"cursor", "models: {providers: {cursor: {mid: quick}}}", "quick", false},
		{"pi", "", Inherit, true},
		{"pi", provider("anthropic"), "claude-sonnet-4-5", false},
		{"opencode", "", Inherit, true},
		{"opencode", override("inherit"), Inherit, false},
		{"opencode", override("small"), Inherit, true},
		{"opencode", provider("anthropic"), "anthropic/claude-sonnet-4-5", false},
		{"opencode", provider("anthropic") + override("gpt-x"), "openai/gpt-x", false},
		{"opencode", provider("anthropic") + override("local/small"), "local/small", false},
		{"opencode", provider("router") + "models: {providers: {router: {mid: google/x}}}", "router/google/x", false},
	} {
		got := configured(t, c.config, facts{role: "researcher", venue: venue{host: c.host}})
		if got.Model != c.want || (got.Note != "") != c.noted {
			t.Errorf("%s with %q: got %s (%s), want %s", c.host, c.config, got.Model, got.Note, c.want)
		}
	}
}

func TestLocate(t *testing.T) {
	folders := fstest.MapFS{".gemini/settings.json": {}, ".pi/x": {}, ".claude": {}}
	both := fstest.MapFS{".codex/x": {}, "opencode.jsonc": {Data: []byte("\ufeff{\r\n\"$schema\": \"https://x/*\", /* a */\r\n\"model\": \"google/x\", // b\r\n}")}}
	for _, c := range []struct {
		root                  fstest.MapFS
		host, named, provider string
	}{
		{folders, "", "", "google"}, {folders, "codex", "", "openai"}, {folders, "", "auto", "google"},
		{both, "", "", "google"}, {both, "claude", "", "anthropic"}, {both, "", "OpenAI", "openai"},
	} {
		if got := locate(c.root, c.host, []venue{{provider: c.named}}); got.provider != c.provider {
			t.Errorf("host %q, named %q: got %v, want %s", c.host, c.named, got, c.provider)
		}
	}
}
