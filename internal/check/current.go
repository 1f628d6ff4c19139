package check

import (
	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// CodeMissingObjects is Current's refusal in a clone that lacks the earlier base.
const CodeMissingObjects = "MISSING_OBJECTS"

// Current reports whether what a verdict saw is still the story's change.
func Current(repo *gitstate.Repo, approved, present story.Content) (bool, error) {
	if approved.Digest.Files != "" && approved.Digest == present.Digest {
		return true, nil
	}
	if approved.BaseTree != present.BaseTree {
		if id, err := repo.Lookup(string(approved.BaseTree)); err != nil {
			return false, err
		} else if id == "" {
			return false, refusal.CannotCheck(CodeMissingObjects, "the commit %s, on which the approval was given, is not in this clone", approved.Base.Short()).
				WithFix(`%s, or review again after git pf reopen --to review --reason "why"`, inspect.FetchCommand(repo))
		}
	}
	return branching.Same(repo, approved.Change(), present.Change())
}

// HasTrees reports whether both ends of a change are in this clone.
func HasTrees(repo *gitstate.Repo, content story.Content) (bool, error) {
	for _, tree := range []gitstate.OID{content.BaseTree, content.Tree} {
		if id, err := repo.Lookup(string(tree)); id == "" {
			return false, err
		}
	}
	return true, nil
}
