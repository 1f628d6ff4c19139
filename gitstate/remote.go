package gitstate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Where ledgers live here, and where a remote's were last seen.
const (
	LedgerPrefix   = "refs/pf/"
	trackingPrefix = "refs/pf-remotes/"
	// A host that takes only branches keeps ledgers and notes under these.
	ledgerBranches = "refs/heads/pf-ledger/"
	notesBranch    = "refs/heads/pf-notes"
)

// Remote is a repository with which ledgers are shared.
type Remote struct {
	// Name is a remote's name, or a URL.
	Name string
	// Branches keeps the ledgers there as ordinary branches.
	Branches bool
}

// String is the remote's name as it may be shown.
func (m Remote) String() string { return WithoutCredentials(m.Name) }

// LedgerRef returns the name that a ledger has in a clone, given its name on a
// remote of either kind. It returns "" for any other ref.
func LedgerRef(remoteRef string) string {
	if name, found := strings.CutPrefix(remoteRef, ledgerBranches); found {
		return LedgerPrefix + name
	} else if strings.HasPrefix(remoteRef, LedgerPrefix) {
		return remoteRef
	}
	return ""
}

// there maps a ledger's ref or NotesRef to its name on the remote.
func (m Remote) there(ref string) string {
	switch {
	case !m.Branches:
		return ref
	case ref == NotesRef:
		return notesBranch
	}
	return ledgerBranches + strings.TrimPrefix(ref, LedgerPrefix)
}

// Tracking names the ref that holds where a ledger, or NotesRef, was last seen on the remote.
func (m Remote) Tracking(ref string) string {
	name := m.Name
	if strings.Contains(name, "/") || !ValidBranch(name) {
		name = fmt.Sprintf("url-%.8x", sha256.Sum256([]byte(name)))
	}
	return trackingPrefix + name + "/" + strings.TrimPrefix(ref, "refs/")
}

// overrides words settings of the remote for git -c. That cuts a key at "=", so a path or URL that has one gets none.
func (m Remote) overrides(settings ...string) []string {
	if strings.Contains(m.Name, "=") {
		return nil
	}
	config := make([]string, len(settings))
	for i, setting := range settings {
		config[i] = "remote." + m.Name + "." + setting
	}
	return config
}

// Remotes lists the configured remotes.
func (r *Repo) Remotes() ([]string, error) {
	settings, err := r.Settings()
	var names []string
	for _, setting := range settings {
		rest, isRemote := strings.CutPrefix(setting.Key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, err
}

// Fetching keeps to what it is asked for, whatever the user's settings say.
var fetchArgs = []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-maintenance"}

// FetchLedgers brings the remote's ledgers and notes to their Tracking refs, and
// changes no other ref. whole also gets the history that a shallow fetch left out.
func (r *Repo) FetchLedgers(remote Remote, whole bool) error {
	// Without an empty refmap, a configured refs/pf/* refspec would overwrite our own ledgers.
	args := append(slices.Clone(fetchArgs), "--refmap=", "--prune")
	if whole {
		args = append(args, "--depth=2147483647")
	}
	// The notes are asked for by a pattern, since a missing ref named in full is an error.
	args = append(args, "--", remote.Name,
		"+"+remote.there(LedgerPrefix)+"*:"+remote.Tracking(LedgerPrefix)+"*", "+"+remote.there(NotesRef)+"*:"+remote.Tracking(NotesRef)+"*")
	return r.change(call{args: args, config: append(remote.overrides("pruneTags=false"), "fetch.pruneTags=false")})
}

// FetchBranch brings a remote's branch up to date, and returns where it is, or "".
func (r *Repo) FetchBranch(remote, branch string) (OID, error) {
	tracking := "refs/remotes/" + remote + "/" + branch
	if remotes, err := r.Remotes(); err != nil {
		return "", err
	} else if !slices.Contains(remotes, remote) {
		tracking = Remote{Name: remote}.Tracking(BranchRef(branch))
	}
	err := r.change(call{args: slices.Concat(fetchArgs, []string{"--refmap=", "--no-prune", "--", remote, "+" + BranchRef(branch) + ":" + tracking})})
	if Refused(err) && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return r.Lookup(tracking)
}

// Rejection is a ref that a remote did not take.
type Rejection struct {
	Ref    string
	Reason string
	// Said is what the remote's hooks printed.
	Said []string
	// Raced means that the remote had moved, so that fetching and trying again may help.
	Raced bool
}

// PushLedgers pushes ledgers and notes, unforced but for Ref.Replaces, and past the pre-push hook,
// which may be the caller. It returns what the remote did not take.
func (r *Repo) PushLedgers(remote Remote, refs []Ref) ([]Rejection, error) {
	const refsPerPush = 200 // Windows limits a command line to 32 KB.
	// A push sets the refs that the fetch refspecs map it to, which must not be our own: they may have moved on.
	config := remote.overrides("fetch=^"+LedgerPrefix+"*", "fetch=^"+NotesRef, "mirror=false")
	var rejections []Rejection
	for batch := range slices.Chunk(refs, refsPerPush) {
		args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}
		for _, ref := range batch {
			if ref.Replaces != "" {
				args = append(args, "--force-with-lease="+remote.there(ref.Name)+":"+string(ref.Replaces))
			}
		}
		args = append(args, "--", remote.Name)
		for _, ref := range batch {
			args = append(args, string(ref.ID)+":"+remote.there(ref.Name))
		}
		var said strings.Builder
		out, pushErr := r.run(call{args: args, config: config, said: &said, env: []string{NestedVariable + "=1"}})
		outcomes := parsePush(out)
		words := remoteLines(said.String())
		var taken []RefUpdate
		for _, ref := range batch {
			switch reason, reported := outcomes[remote.there(ref.Name)]; {
			case !reported:
				return nil, cmp.Or(pushErr, fmt.Errorf("git push said nothing of %s", ref.Name))
			case reason == "":
				taken = append(taken, RefUpdate{Name: remote.Tracking(ref.Name), To: ref.ID, Forced: true})
			default:
				rejections = append(rejections, Rejection{Ref: ref.Name, Reason: reason, Said: words, Raced: lostRace(reason)})
			}
		}
		if err := r.UpdateRefs(taken, "push"); err != nil {
			return nil, err
		}
		for _, ref := range batch {
			if ref.Replaces == "" {
				continue
			}
			if err := r.ForgetReplaced(remote.Tracking(ref.Name)); err != nil {
				return nil, err
			}
		}
	}
	return rejections, nil
}

// parsePush maps each remote ref to why it was rejected, or to "".
func parsePush(out string) map[string]string {
	outcomes := map[string]string{}
	for line := range strings.Lines(out) {
		if parts := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(parts) == 3 {
			_, ref, _ := strings.Cut(parts[1], ":")
			if outcomes[ref] = ""; parts[0] == "!" {
				outcomes[ref] = parts[2]
			}
		}
	}
	return outcomes
}

func remoteLines(output string) []string {
	const most = 10
	var lines []string
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "remote: ") && len(lines) < most {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func lostRace(reason string) bool {
	return strings.HasPrefix(reason, "[rejected]") || slices.ContainsFunc(
		[]string{"failed to update ref", "cannot lock", "failed to lock", "incorrect old value", "already exists"},
		func(phrase string) bool { return strings.Contains(reason, phrase) })
}

// PushBranch pushes a branch as the user would, hooks included. rewritten lets it
// replace commits on the remote, if this clone has had them on that branch.
func (r *Repo) PushBranch(remote, branch string, rewritten bool) (said string, err error) {
	args := []string{"push", "--quiet", "--set-upstream"}
	if rewritten {
		args = append(args, "--force-with-lease", "--force-if-includes")
	}
	var output strings.Builder
	err = r.change(call{args: append(args, "--", remote, BranchRef(branch)+":"+BranchRef(branch)), asUser: true, said: &output})
	return output.String(), err
}
