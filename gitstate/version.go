package gitstate

import (
	"fmt"
	"os"
	"strings"
)

const minMajor, minMinor = 2, 39

// requireVersion refuses an old git. Asking takes a process, which a hook cannot
// spare, so the program that last passed is remembered by its size and time.
func (r *Repo) requireVersion() error {
	program, err := os.Stat(r.git)
	if err != nil {
		return err
	}
	stamp := fmt.Sprint(program.Size(), program.ModTime().UnixNano())
	stampPath := r.LocalPath("git-checked")
	if r.CommonDir != "" {
		if known, _ := os.ReadFile(stampPath); string(known) == stamp {
			return nil
		}
	}
	out, err := r.read("version")
	if err != nil {
		return err
	}
	var major, minor int
	if _, err := fmt.Sscanf(out, "git version %d.%d", &major, &minor); err != nil {
		return fmt.Errorf("cannot read git's version from %q: %w", out, err)
	}
	if major < minMajor || major == minMajor && minor < minMinor {
		return fmt.Errorf("%w: found %s, need %d.%d or later", ErrGitTooOld, strings.Fields(out)[2], minMajor, minMinor)
	}
	if r.CommonDir != "" {
		// This fails, harmlessly, where git pf was never used or may not write.
		_ = os.WriteFile(stampPath, []byte(stamp), 0o666)
	}
	return nil
}
