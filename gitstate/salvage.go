package gitstate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

const cutPrefix = "refs/pf-cut/"

// LedgerRefs lists every ledger, and reads no object. One whose ref git cannot read has no ID.
func (r *Repo) LedgerRefs() ([]Ref, error) {
	refs, err := r.Refs(LedgerPrefix)
	listed := map[string]bool{}
	for _, ref := range refs {
		listed[ref.Name] = true
	}
	files, _ := r.RefFiles(LedgerPrefix)
	for _, name := range files.Loose {
		if !listed[name] && ValidBranch(name) && r.pointsAt(name) == "" {
			refs = append(refs, Ref{Name: name})
		}
	}
	return refs, err
}

// pointsAt reads a ref whose object may be lost. It starts no process for one that was never written.
func (r *Repo) pointsAt(ref string) OID {
	for _, trace := range []string{ref, "logs/" + ref} {
		if _, err := os.Lstat(filepath.Join(r.CommonDir, trace)); err == nil {
			id, _ := r.oid(call{args: []string{"rev-parse", "--quiet", "--verify", "--end-of-options", ref}})
			return id
		}
	}
	return ""
}

// BeganHere reports whether a ledger was made in this clone, and not fetched.
func (r *Repo) BeganHere(ref string) bool {
	reasons, _ := r.read("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", ref, "--")
	return strings.HasSuffix(reasons, "pf: append\n") || strings.HasSuffix(reasons, "pf: import\n")
}

// WasSetBack reports whether SetBack has cut something from a ledger.
func (r *Repo) WasSetBack(ref string) bool {
	kept, _ := r.Refs(cutPrefix + strings.TrimPrefix(ref, LedgerPrefix))
	return len(kept) > 0
}

// SetBack moves a damaged ledger to the last entry that is sound, or deletes it if none is.
// What can be read of the rest stays under the ref keptAs. The caller holds the lock.
func (r *Repo) SetBack(ledger Ref, sound func(tip OID) (bool, error)) (good OID, keptAs string, err error) {
	seen, err := r.Refs(trackingPrefix + "*/" + strings.TrimPrefix(ledger.Name, "refs/"))
	if err != nil {
		return "", "", err
	}
	line, visited := r.firstParents(ledger.ID), r.formerTips(ledger.Name)
	lines := [][]OID{line, visited}
	for _, ref := range seen {
		lines = append(lines, r.firstParents(ref.ID))
	}
	if good, err = r.lastSound(lines, sound); err != nil {
		return "", "", err
	}
	whole := r.isWhole(ledger.ID)
	kept := ledger.ID
	if !whole {
		if kept, err = r.copyReadable(slices.Concat(visited, line), good); err != nil {
			return "", "", err
		}
		if err := r.forgetLost(slices.Concat(lines...), seen); err != nil {
			return "", "", err
		}
	}
	if kept != "" {
		keptAs = cutPrefix + strings.TrimPrefix(ledger.Name, LedgerPrefix) + "/" + kept.Short()
		if err := r.UpdateRefs([]RefUpdate{{Name: keptAs, To: kept, Forced: true}}, "repair"); err != nil {
			return "", "", err
		}
	}
	if ledger.ID == "" {
		// Git neither moves nor deletes a ref that it cannot read.
		if err := os.Remove(filepath.Join(r.CommonDir, ledger.Name)); err != nil {
			return "", "", err
		}
		ledger.ID = r.pointsAt(ledger.Name)
	}
	if good == "" {
		return "", keptAs, r.UpdateRef(ledger.Name, ledger.ID, "", "repair")
	}
	if err = r.UpdateRef(ledger.Name, ledger.ID, good, "repair"); err == nil && !whole {
		// A reflog that leads to a lost object stops git gc.
		_, err = r.read("reflog", "expire", "--expire=all", ledger.Name)
	}
	return good, keptAs, err
}

// firstParents lists a tip's line, oldest first, from the first entry that cannot be read.
func (r *Repo) firstParents(id OID) (line []OID) {
	for id != "" {
		line = append(line, id)
		commit, _ := r.Commit(string(id))
		if id = ""; len(commit.Parents) > 0 {
			id = commit.Parents[0]
		}
	}
	slices.Reverse(line)
	return line
}

// formerTips lists where a ref has been, oldest first. Git's own walk of a reflog stops at a lost object.
func (r *Repo) formerTips(ref string) (tips []OID) {
	log, err := os.ReadFile(filepath.Join(r.CommonDir, "logs", ref))
	for line := range strings.Lines(string(log)) {
		if words := strings.Fields(line); len(words) > 2 && OID(words[1]).Valid() {
			tips = append(tips, OID(words[1]))
		}
	}
	// With reftable there is no such file.
	for err != nil {
		id, end := r.oid(call{args: []string{"rev-parse", "--quiet", "--verify", fmt.Sprintf("%s@{%d}", ref, len(tips))}})
		if end != nil {
			break
		}
		tips = slices.Insert(tips, 0, id)
	}
	return tips
}

// lastSound joins the last sound entry of each line. The first line that has one says which ledger this is.
func (r *Repo) lastSound(lines [][]OID, sound func(OID) (bool, error)) (good OID, err error) {
	holds := func(id OID) bool {
		ok, failure := sound(id)
		err = errors.Join(err, failure)
		return ok
	}
	for _, line := range lines {
		// Damage is mostly at the end, and all that follows it is damaged too.
		end := len(line)
		for step := 1; end > 0 && !holds(line[end-1]); step *= 2 {
			end = max(0, end-step)
		}
		end += sort.Search(len(line)-end, func(i int) bool { return !holds(line[end+i]) })
		if end == 0 {
			continue
		}
		joined, failure := r.Join(good, line[end-1], false)
		if failure != nil && !errors.Is(failure, ErrUnrelated) {
			return "", failure
		} else if failure == nil && holds(joined) {
			good = joined
		}
	}
	return good, err
}

func (r *Repo) isWhole(tip OID) bool {
	if tip == "" {
		return false
	}
	// Unlike a plain walk, packing reads each object to its end.
	_, err := r.run(call{args: []string{"pack-objects", "--revs", "--stdout", "--quiet", "--window=0"}, stdin: string(tip) + "\n"})
	return err == nil
}

// copyReadable writes again those entries that good lacks, since git keeps no ref whose history has a gap.
func (r *Repo) copyReadable(ids []OID, good OID) (tip OID, err error) {
	store, done := r.Ledgers(), map[OID]bool{}
	if good != "" {
		history, err := History(store, good)
		if err != nil {
			return "", err
		}
		for _, entry := range history {
			done[entry.ID] = true
		}
	}
	var parents []OID
	for _, id := range ids {
		if done[id] {
			continue
		}
		done[id] = true
		// Where only the event is lost, the message still says what it was.
		entry, _ := store.Read(id)
		if entry.ID == "" {
			continue
		}
		entry.Parents = parents
		if tip, err = store.Write(entry); err != nil {
			return "", err
		}
		parents = []OID{tip}
	}
	return tip, nil
}

// forgetLost lets a fetch bring lost objects again: git asks for none that has a file, or that a ref leads to.
func (r *Repo) forgetLost(entries []OID, seen []Ref) error {
	for _, ref := range seen {
		if !r.isWhole(ref.ID) {
			if err := r.UpdateRef(ref.Name, ref.ID, "", "repair"); err != nil {
				return err
			}
		}
	}
	slices.Sort(entries)
	for _, id := range slices.Compact(entries) {
		objects := []OID{id}
		if commit, err := r.Commit(string(id)); err == nil {
			objects = append(objects, commit.Tree)
			files, _ := r.Files(commit.Tree)
			for _, file := range files {
				objects = append(objects, file.ID)
			}
		}
		for _, object := range objects {
			if err := r.setAsideIfCorrupt(object); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Repo) setAsideIfCorrupt(id OID) error {
	if _, err := r.ask(string(id), func(found object) bool { return found.size <= maxCommitSize }); !id.Valid() || !errors.Is(err, ErrNotFound) {
		return nil
	}
	path := filepath.Join(r.CommonDir, "objects", string(id[:2]), string(id[2:]))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := WriteLocal(r.LocalPath("corrupt", string(id)), data); err != nil {
		return err
	}
	return os.Remove(path)
}
