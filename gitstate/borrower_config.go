package gitstate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// configure writes the lender's settings, less those that say where its files are or how they are stored.
func (b *Borrower) configure(settings []Setting) {
	var config strings.Builder
	set := func(key, value string) {
		section, rest, _ := strings.Cut(key, ".")
		if dot := strings.LastIndex(rest, "."); dot >= 0 {
			section, rest = section+" "+quoted(rest[:dot]), rest[dot+1:]
		}
		fmt.Fprintf(&config, "[%s]\n\t%s = %s\n", section, rest, quoted(value))
	}
	conversion := sha256.New()
	fmt.Fprintf(conversion, "%q", b.layout["info/attributes"])
	for _, setting := range settings {
		key, value := setting.Key, setting.Value
		converts := hasAnyPrefix(key, "filter.", "core.autocrlf", "core.eol", "core.symlinks", "core.attributesfile")
		if converts {
			fmt.Fprintf(conversion, "%q %q", key, value)
		}
		// The borrower reads the wider scopes itself, but for what they include on a condition.
		if setting.Scope != "local" && setting.Scope != "worktree" && !converts && !strings.HasPrefix(key, "user.") || describesLender(setting) {
			continue
		}
		if remote, isRemote := strings.CutPrefix(key, "remote."); isRemote {
			if name, isURL := strings.CutSuffix(remote, ".url"); isURL {
				set("remote."+name+".pushurl", os.DevNull)
				if !filepath.IsAbs(value) && !strings.Contains(value, ":") {
					value = filepath.Join(cmp.Or(b.lender.Root, b.lender.GitDir), value)
				}
			} else if name, promises := strings.CutSuffix(remote, ".promisor"); promises && setting.Enabled() {
				b.promisor = name
			}
		}
		set(key, value)
	}
	for entry := range strings.FieldsSeq("core.repositoryformatversion=1 core.sparseCheckout=false core.splitIndex=false core.fsmonitor=false gc.auto=0 maintenance.auto=false") {
		key, value, _ := strings.Cut(entry, "=")
		set(key, value)
	}
	b.layout["config"], b.Conversion = config.String(), fmt.Sprintf("%.8x", conversion.Sum(nil))
}

func describesLender(setting Setting) bool {
	switch key := setting.Key; key {
	case "extensions.objectformat", "extensions.partialclone":
		return false
	case "lfs.storage":
		return !filepath.IsAbs(setting.Value)
	default:
		return strings.HasSuffix(key, ".pushurl") ||
			hasAnyPrefix(key, "core.bare", "core.worktree", "core.hookspath", "core.repositoryformatversion", "extensions.", "include.", "includeif.", "index.", "hook.")
	}
}
