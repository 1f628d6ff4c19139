package flow

import (
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// interrupt pauses the active story, and returns the commit that holds its work.
func interrupt(p *project.Project, o opening) (gitstate.OID, error) {
	if err := p.RequireFree(o.id, o.start.Branch); err != nil {
		return "", err
	}
	if _, _, err := Pause(p, o.start.Interrupts, "Interrupted by story "+o.id+"."); err != nil {
		return "", err
	}
	return p.Repo.Resolve("HEAD")
}

// requireInterruptedOpen keeps a patch from landing where no gate would see it any more.
func requireInterruptedOpen(p *project.Project, patch story.State) error {
	if patch.Interrupts == "" {
		return nil
	}
	interrupted, err := p.Identify(p.PresentID(patch.Interrupts, patch.Target))
	if err != nil || interrupted.Status == story.Open {
		return err
	}
	return refusal.New("NOTHING_TO_PATCH", "story %s is %s, so nobody would test or review the patch", interrupted.Story, interrupted.Status).
		WithFix(`git pf abandon, then on %s: git pf start ID "TITLE" --here --type fix`, patch.Branch)
}

// returnToInterrupted takes up the story that a patch paused, unless closing the patch failed.
func returnToInterrupted(p *project.Project, patch story.State, closing error) error {
	if closing != nil || patch.Interrupts == "" {
		return closing
	}
	if _, err := Resume(p, p.PresentID(patch.Interrupts, patch.Target)); err != nil {
		p.Observer.Warn("story %s is not resumed: %v", patch.Interrupts, err)
	}
	return nil
}
