package agents

import (
	"os"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
)

// judgeElsewhere judges a work tree that the agent worked in and then left: the one where it began, if it stops in
// another repository, or else the last one that it visited. While it is in a linked work tree, the first is the person's again.
func (h *hook) judgeElsewhere(lastChance bool) judged {
	here, began := h.project.Repo, os.Getenv("CLAUDE_PROJECT_DIR")
	if began == "" || began == here.Root && h.session.Visited == "" {
		return judged{}
	}
	first, err := h.open(began)
	if err != nil {
		return judged{}
	}
	defer first.Close()
	if first.Repo.CommonDir != here.CommonDir {
		return h.judgeIn(first, lastChance)
	}
	if h.session.Visited == "" || h.session.Visited == first.Repo.Root {
		return judged{}
	}
	visited, err := h.open(h.session.Visited)
	if err != nil {
		return judged{} // It has been removed.
	}
	defer visited.Close()
	return h.judgeIn(visited, lastChance)
}

func (h *hook) judgeIn(p *project.Project, lastChance bool) judged {
	there := *h
	there.project, there.store, there.away = p, sessions.Of(p.Repo), true
	if p.Repo.Root == h.project.Repo.Root || !there.store.Watch(h.Session).Acted {
		return judged{}
	}
	if _, inStory, err := p.Active(); inStory || err != nil {
		return judged{}
	}
	return there.judgeWork(lastChance)
}

// checkCommand starts a check of the hook's work tree from where the agent is.
func (h *hook) checkCommand() string {
	if h.away {
		return "git -C " + refusal.ShellWord(h.project.Repo.Root) + " pf check"
	}
	return "git pf check"
}
