package grants

import (
	"encoding/json"
	"slices"

	"gitpf/internal/secret"
)

// NamesSecret reports whether a reason that the event gives is stored with a mask.
func (e Event) NamesSecret() bool {
	return slices.ContainsFunc(e.Grants, func(g Grant) bool { return len(secret.In(g.Reason)) > 0 })
}

// MarshalJSON masks secrets ahead of the store, so that the seal covers the bytes that are kept.
func (e Event) MarshalJSON() ([]byte, error) {
	type fields Event
	payload, err := json.Marshal(fields(e))
	return secret.MaskJSON(payload), err
}
