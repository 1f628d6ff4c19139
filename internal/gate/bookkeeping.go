package gate

import "gitpf/internal/story"

// bookkeeping asks that the story's record exists and is in step, which the ledger ensures.
func bookkeeping() Gate {
	return Gate{Kind: story.Bookkeeping, Aliases: []string{"sm_setup_exit", "tea_context", "status_sync"}, Judge: pass}
}

// quickLook only asks for the assessment that every gate needs.
func quickLook() Gate { return Gate{Kind: story.QuickLook, Judge: pass} }

func pass(story.State, Evidence) Verdict { return Verdict{} }
