package gitstate

import (
	"bytes"

	"gitpf/internal/secret"
)

// MaskSecrets has r mask secrets in every message, note, tag and batch that it writes from now on,
// and returns its ledgers with the same guard. It calls tell whenever something was masked.
func (r *Repo) MaskSecrets(tell func()) Store {
	r.onMasked = tell
	return maskingStore{Store: r.Ledgers(), repo: r}
}

type maskingStore struct {
	Store
	repo *Repo
}

func (s maskingStore) Write(entry Entry) (OID, error) {
	return s.Store.Write(s.repo.maskEntry(entry))
}

func (r *Repo) mask(text string) string {
	if r.onMasked == nil {
		return text
	}
	masked := secret.MaskMessage(text)
	if masked != text {
		r.onMasked()
	}
	return masked
}

func (r *Repo) maskEntry(entry Entry) Entry {
	if r.onMasked == nil {
		return entry
	}
	// A workflow is a copy of committed policy: its commands are run, and the audit compares it.
	payload := secret.MaskJSON(entry.Payload, "workflow")
	if !bytes.Equal(payload, entry.Payload) {
		r.onMasked()
	}
	entry.Payload, entry.Message = payload, r.mask(entry.Message)
	return entry
}
