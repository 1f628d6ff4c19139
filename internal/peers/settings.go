package peers

import (
	"slices"

	"gitpf/internal/policy"
)

// Set adds a setting, and reports whether our config takes it beside the earlier ones.
func (f *Find) Set(setting Setting) bool {
	var config []byte
	for _, s := range append(slices.Clip(f.Settings), setting) {
		var err error
		if config, err = policy.Adopt(config, nil, s.Key, s.Value); err != nil {
			return false
		}
	}
	if _, warnings, err := policy.ParseConfig(config); err != nil || len(warnings) > 0 {
		return false
	}
	f.Settings = append(f.Settings, setting)
	return true
}

// ValueOf gives the value that a key has been set to, or "".
func (f *Find) ValueOf(key string) string {
	if at := slices.IndexFunc(f.Settings, func(s Setting) bool { return s.Key == key }); at >= 0 {
		return f.Settings[at].Value
	}
	return ""
}
