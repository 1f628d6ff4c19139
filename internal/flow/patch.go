package flow

import (
	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// interrupt pauses the active story, and returns the commit that holds its work.
func (p *Project) interrupt(o opening) (gitstate.OID, error) {
	if err := p.requireFree(o.id, o.start.Branch); err != nil {
		return "", err
	}
	if _, _, err := p.Pause(o.start.Interrupts, "Interrupted by story "+o.id+"."); err != nil {
		return "", err
	}
	return p.Repo.Resolve("HEAD")
}

// requireInterruptedOpen keeps a patch from landing where no gate would see it any more.
func (p *Project) requireInterruptedOpen(patch story.State) error {
	if patch.Interrupts == "" {
		return nil
	}
	interrupted, err := p.identify(p.presentID(patch.Interrupts, patch.Target))
	if err != nil || interrupted.Status == story.Open {
		return err
	}
	return refusal.New("NOTHING_TO_PATCH", "story %s is %s, so nobody would test or review the patch", interrupted.Story, interrupted.Status).
		WithFix(`git pf abandon, then on %s: git pf start ID "TITLE" --here --type fix`, patch.Branch)
}

// returnToInterrupted takes up the story that a patch paused, unless closing the patch failed.
func (p *Project) returnToInterrupted(patch story.State, closing error) error {
	if closing != nil || patch.Interrupts == "" {
		return closing
	}
	if _, err := p.Resume(p.presentID(patch.Interrupts, patch.Target)); err != nil {
		p.Observer.Warn("story %s is not resumed: %v", patch.Interrupts, err)
	}
	return nil
}
