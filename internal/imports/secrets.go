package imports

import (
	"path"
	"strings"

	"gitpf/internal/peers"
	"gitpf/internal/secret"
	"gitpf/internal/text"
)

// shareable returns files as they may be kept. A tool's settings are not kept at all:
// they hold keys under any name, and the known ones have gone into the config.
func (b *Batch) shareable(files []peers.File) (kept []peers.File) {
	for _, file := range files {
		name := strings.ToLower(path.Base(file.Path))
		if name == "config.json" || secret.IsEnvFile(name) || secret.IsCredential(name) {
			continue
		}
		content := text.Decode(file.Data)
		if masked := secret.Mask(content); masked != content {
			file.Data = []byte(masked)
			b.Leave(file.Path, "what looks like a secret is kept as %s", secret.Masked)
		}
		kept = append(kept, file)
	}
	return kept
}

// maskedEpic is an epic as the ledger would give it back, so that importing it again changes nothing.
func maskedEpic(epic peers.Epic) peers.Epic {
	each := func(texts []string) (masked []string) {
		for _, one := range texts {
			masked = append(masked, secret.Mask(one))
		}
		return masked
	}
	epic.Title, epic.Goal, epic.Context = secret.Mask(epic.Title), secret.Mask(epic.Goal), secret.Mask(epic.Context)
	epic.Requirements, epic.Criteria = each(epic.Requirements), each(epic.Criteria)
	return epic
}
