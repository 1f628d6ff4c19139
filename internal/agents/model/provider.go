package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/policy"
	"gitpf/internal/text"
)

const (
	openCode        = "opencode"
	defaultProvider = "default"
)

// venue is where a model is to run. from says what named the provider.
type venue struct{ host, provider, from string }

// vendor is a provider whose models are known. Its own host runs no other vendor's.
type vendor struct {
	name, host, prefix string
	mid, fast          string
}

func vendors() []vendor {
	return []vendor{
		{"anthropic", "claude", "claude-", "claude-sonnet-4-5", "claude-haiku-4-5"},
		{"openai", "codex", "gpt-", "gpt-6-sol", "gpt-6-luna"},
		{"google", "gemini", "gemini-", "gemini-3.8-flash", "gemini-3.5-flash-lite"},
	}
}

func findVendor(match func(vendor) bool) vendor {
	if at := slices.IndexFunc(vendors(), match); at >= 0 {
		return vendors()[at]
	}
	return vendor{}
}

func vendorOf(host string) string {
	return findVendor(func(v vendor) bool { return v.host == host }).name
}

// locate finds the host and the provider. named lists the settings that may name a provider, in order.
func locate(root fs.FS, host string, named []venue) venue {
	if host == "" || host == openCode {
		if provider := openCodeProvider(root); provider != "" {
			host, named = openCode, append(named, venue{provider: provider, from: "OpenCode's model"})
		}
	}
	from := "the host"
	for _, name := range []string{"claude", "codex", "gemini", openCode, "cursor", "pi"} {
		if info, err := fs.Stat(root, "."+name); host == "" && err == nil && info.IsDir() {
			host, from = name, "the folder ."+name
		}
	}
	for _, setting := range named {
		if provider := strings.ToLower(strings.TrimSpace(setting.provider)); provider != "" && provider != "auto" {
			return venue{host, provider, setting.from}
		}
	}
	if host == "" {
		return venue{provider: defaultProvider, from: "no setting or host"}
	}
	return venue{host, cmp.Or(vendorOf(host), host), from}
}

func openCodeProvider(root fs.FS) string {
	for _, name := range []string{".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json"} {
		file, err := peers.ReadFile(root, name)
		if err != nil {
			continue
		}
		var settings struct{ Model string }
		if json.Unmarshal([]byte(text.PlainJSON(peers.Text(file.Data))), &settings) != nil {
			continue
		}
		if provider, _, found := strings.Cut(settings.Model, "/"); found && policy.IsModelID(provider) {
			return provider
		}
	}
	return ""
}

// model gives the id to pass to the host. The note says why a wanted model is not passed.
func (v venue) model(tier Tier, pinned string, ids []policy.ModelID) (id, note, why string) {
	why = fmt.Sprintf("%s, from %s", v.provider, v.from)
	inherit := func(format string, args ...any) (string, string, string) {
		note := fmt.Sprintf(format, args...) + ", so the host's own model is used"
		return Inherit, note, why + ": " + note
	}
	id = pinned
	for _, set := range ids {
		if id == "" && set.Provider == v.provider && set.Tier == string(tier) {
			id = set.ID
		}
	}
	id = cmp.Or(id, v.builtIn(tier))
	maker, own := makerOf(id), vendorOf(v.host)
	switch {
	case strings.EqualFold(id, Inherit):
		return Inherit, "", why
	case id == "":
		return inherit("models.providers.%s.%s is not set", v.provider, tier)
	case own != "" && maker != "" && maker != own:
		return inherit("%s cannot run %s's %s", v.host, maker, id)
	case own != "":
		return strings.TrimPrefix(id, own+"/"), "", why
	case v.host != openCode:
		return id, "", why
	case pinned != "" && strings.Contains(id, "/"), strings.HasPrefix(id, v.provider+"/"):
		return id, "", why
	case pinned != "" && maker != "" && (v.provider == openCode || v.vendor().name != ""):
		return maker + "/" + id, "", why
	case v.provider == openCode && strings.Contains(id, "/"):
		return id, "", why
	case v.provider == openCode && pinned != "":
		return inherit("OpenCode wants %s written as provider/model", id)
	}
	return v.provider + "/" + id, "", why
}

func (v venue) vendor() vendor {
	return findVendor(func(known vendor) bool { return known.name == v.provider })
}

// builtIn is empty where no id is known. Only Claude Code knows the short names, and Cursor has names of its own.
func (v venue) builtIn(tier Tier) string {
	known := v.vendor()
	switch {
	case tier == Reasoning:
		return Inherit
	case v.host == "cursor":
		return ""
	case (v.host == "" || v.host == "claude") && (v.provider == defaultProvider || known.host == "claude"):
		known.mid, known.fast = "sonnet", "haiku"
	}
	if tier == Mid {
		return known.mid
	}
	return known.fast
}

// makerOf names the vendor that an id gives away, if any.
func makerOf(id string) string {
	id = strings.ToLower(id)
	if short, _, _ := strings.Cut(id, "["); slices.Contains([]string{"opus", "sonnet", "haiku"}, short) {
		return vendorOf("claude")
	}
	return findVendor(func(v vendor) bool { return strings.HasPrefix(id, v.prefix) || strings.HasPrefix(id, v.name+"/") }).name
}
