package gitstate

import (
	"fmt"
	"strconv"
	"strings"
)

// Addition is a new entry at the end of a ledger.
type Addition struct {
	Ref string
	// Entry's parent is the ledger's tip, or none for a new ledger. Later additions to one ref follow the first.
	Entry       Entry
	Attachments []Attachment
}

// Attachment is a file that an entry holds beside its payload. Blob reads it back.
// It is stored as given, since its name may rest on its bytes.
type Attachment struct {
	Path string
	Data []byte
}

// AppendAll adds to many ledgers with a fixed number of processes, and moves all
// their refs or none. Its entries are not signed. The caller must hold the lock.
func (r *Repo) AppendAll(additions []Addition, reason string) error {
	if len(additions) == 0 {
		return nil
	}
	author, err := r.read("var", "GIT_AUTHOR_IDENT")
	if err != nil {
		return err
	}
	committer, err := r.read("var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return err
	}
	// A branch that ends up reset is never written, so fast-import moves no ref.
	const scratch = "refs/pf-batch"
	var stream strings.Builder
	var updates []RefUpdate
	lastMark := map[string]int{}
	for i, addition := range additions {
		entry := r.maskEntry(addition.Entry)
		if err := checkPayload(int64(len(entry.Payload))); err != nil {
			return fmt.Errorf("%s: %w", addition.Ref, err)
		}
		fmt.Fprintf(&stream, "commit %s\nmark :%d\nauthor %scommitter %sdata %d\n%s\n", scratch, i+1, author, committer, len(entry.Message), entry.Message)
		switch mark := lastMark[addition.Ref]; {
		case mark > 0:
			fmt.Fprintf(&stream, "from :%d\n", mark)
		case len(entry.Parents) == 0:
			updates = append(updates, RefUpdate{Name: addition.Ref})
		case len(entry.Parents) > 1 || !entry.Parents[0].Valid():
			return fmt.Errorf("%s: an addition has one parent, named by its id", addition.Ref)
		default:
			updates = append(updates, RefUpdate{Name: addition.Ref, From: entry.Parents[0]})
			fmt.Fprintf(&stream, "from %s\n", entry.Parents[0])
		}
		lastMark[addition.Ref] = i + 1
		stream.WriteString("deleteall\n")
		for _, file := range append([]Attachment{{payloadFile, entry.Payload}}, addition.Attachments...) {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", strconv.Quote(file.Path), len(file.Data), file.Data)
		}
		fmt.Fprintf(&stream, "\nreset %s\n\n", scratch)
	}
	for _, update := range updates {
		fmt.Fprintf(&stream, "get-mark :%d\n", lastMark[update.Name])
	}
	stream.WriteString("done\n")
	out, err := r.run(call{args: []string{"fast-import", "--quiet", "--done"}, stdin: stream.String(), env: []string{NestedVariable + "=1"}})
	if err != nil {
		return err
	}
	ids := strings.Fields(out)
	if len(ids) != len(updates) {
		return fmt.Errorf("git fast-import named %d of %d ledgers", len(ids), len(updates))
	}
	for i, id := range ids {
		updates[i].To = OID(id)
	}
	return r.UpdateRefs(updates, reason)
}
