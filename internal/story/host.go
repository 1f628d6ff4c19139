package story

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Pull is a story's pull request on the repository's host.
type Pull struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	// Unheeded means that its reviews are no verdicts, since review.forge was off.
	Unheeded bool `json:"unheeded,omitempty"`
}

// HostReview names a review on the host. It is only the ledger's word: the audit asks the host.
type HostReview struct {
	Pull   int    `json:"pull"`
	Review string `json:"review"`
	Login  string `json:"login"`
	URL    string `json:"url,omitempty"`
}

// IsLink reports whether a text can be shown as a web address.
func IsLink(text string) bool {
	return (strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")) && isWord(text)
}

func isWord(text string) bool {
	return text != "" && len(text) <= 2000 && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
}

func (p Pull) valid() bool { return p.Number > 0 && (p.URL == "" || IsLink(p.URL)) }

// Valid keeps a host, or a fetched ledger, from putting more than a name where one belongs.
func (r HostReview) Valid() bool {
	return r.Pull > 0 && r.Review != "" && isWord(r.Login) && (r.URL == "" || IsLink(r.URL))
}

// IsAbout reports whether an event is about a review on the host.
func (e Event) IsAbout(review HostReview) bool {
	return e.Host != nil && e.Host.Pull == review.Pull && e.Host.Review == review.Review
}

// Withdrawn reports whether a verdict came from the host, and was then dismissed or replaced there.
func (s State) Withdrawn(verdict Event) bool {
	return verdict.Host != nil && slices.ContainsFunc(s.Events, func(e Event) bool { return e.Kind == Dismissed && e.IsAbout(*verdict.Host) })
}

func (p *Pull) headline() string {
	if p == nil {
		return "proved for review"
	}
	return fmt.Sprintf("pull request %d opened", p.Number)
}

// voidRepeats leaves one of the rejections that several clones made of one review on the host:
// that with the most work after it, which a repeat would send back again.
func voidRepeats(nodes []node) {
	for i, n := range nodes {
		if n.void || n.Host == nil || n.Verdict != Rejected {
			continue
		}
		for _, other := range nodes[i+1:] {
			if other.void || n.void || other.Verdict != Rejected || !other.IsAbout(*n.Host) {
				continue
			}
			if movesAfter(nodes, other) > movesAfter(nodes, n) {
				n.void = true
			} else {
				other.void = true
			}
		}
	}
}

func movesAfter(nodes []node, n node) (count int) {
	for _, later := range nodes {
		if later.To != "" && later.follows(n) {
			count++
		}
	}
	return count
}
