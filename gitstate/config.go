package gitstate

import (
	"slices"
	"strings"
)

// Setting is one entry of git's configuration.
type Setting struct {
	// Scope is system, global, local, worktree or command.
	Scope string
	Key   string
	Value string
}

// Settings lists the configuration in the order git reads it. Sections and
// names are in lower case. It is read once.
func (r *Repo) Settings() ([]Setting, error) {
	if r.settings != nil {
		return r.settings, nil
	}
	out, err := r.read("config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	for entry := range slices.Chunk(fields(out), 2) {
		key, value, hasValue := strings.Cut(entry[len(entry)-1], "\n")
		if !hasValue {
			value = "true"
		}
		r.settings = append(r.settings, Setting{Scope: entry[0], Key: key, Value: value})
	}
	return r.settings, nil
}

// Setting returns the entry in force for key, which is empty if there is none.
func (r *Repo) Setting(key string) (Setting, error) {
	settings, err := r.Settings()
	for _, setting := range slices.Backward(settings) {
		if strings.EqualFold(setting.Key, key) {
			return setting, nil
		}
	}
	return Setting{}, err
}

// Enabled reads the value as git reads a boolean.
func (s Setting) Enabled() bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(s.Value))
}

// Identity returns the author of new commits as "Name <email>".
func (r *Repo) Identity() (string, error) {
	out, err := r.read("var", "GIT_AUTHOR_IDENT")
	return withoutDate(out), err
}

func withoutDate(ident string) string {
	return ident[:strings.LastIndex(ident, ">")+1]
}

// RemoveSetting takes one value of a key out of the repository's own configuration.
func (r *Repo) RemoveSetting(setting Setting) error {
	r.settings = nil
	_, err := r.read("config", "--local", "--fixed-value", "--unset-all", setting.Key, setting.Value)
	return err
}
