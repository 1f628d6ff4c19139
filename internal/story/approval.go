package story

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
)

// Approved returns the change that the story's approval covers, or that it landed in an emergency, or nil.
func (s State) Approved() *branching.Approved {
	leave := cmp.Or(s.Emergency, s.Approval)
	if leave == nil || s.Status == Abandoned {
		return nil
	}
	content := leave.Content
	return &branching.Approved{Change: content.Change(), Digest: content.Digest, Weight: content.Weight, Owns: s.IsNamedBy}
}

// IsNamedBy reports whether a commit's trailers name the story, by any id that it has had.
func (s State) IsNamedBy(commit gitstate.Commit) bool {
	return slices.ContainsFunc(NamedIn(commit), func(id string) bool { return id == s.ID || slices.Contains(s.Formerly, id) })
}

// NamedIn lists the stories that a commit's trailers name. A squash may name several.
func NamedIn(commit gitstate.Commit) []string {
	var ids []string
	for _, trailer := range commits.ParseTrailers(commit.Message) {
		if strings.EqualFold(trailer.Key, StoryKey) && !slices.Contains(ids, trailer.Value) {
			ids = append(ids, trailer.Value)
		}
	}
	return ids
}

// NotedOn returns the commit whose note shows an event, or "".
func (e Event) NotedOn() gitstate.OID {
	switch {
	case e.Landing != nil && e.Landing.Commit != "":
		return e.Landing.Commit
	case e.Content != nil && (e.Verdict != "" || e.Evidence != nil && (e.Evidence.Tests != nil || e.Evidence.Report != nil)):
		return e.Content.Commit
	}
	return ""
}
