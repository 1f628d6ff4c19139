package gitstate

import (
	"cmp"
	"errors"
)

// ErrUnrelated reports two ledgers of one name that began apart.
var ErrUnrelated = errors.New("the ledgers have different roots")

// JoinPayload is the event of the entry that joins two diverged ledgers.
const JoinPayload = `{"format": 1, "event": "join"}` + "\n"

// Join returns a tip that holds the entries of both. That is one of them if it
// holds the other, and else a new entry with both as parents. It moves no ref.
// Ledgers that began apart give ErrUnrelated, unless that is allowed. What is no
// commit holds no entries: ours gives way, and theirs gives ErrDamaged.
func (r *Repo) Join(ours, theirs OID, allowUnrelated bool) (OID, error) {
	if ours == "" || theirs == "" || ours == theirs {
		return cmp.Or(ours, theirs), nil
	}
	if info, err := r.ask(string(theirs), nil); err != nil || info.kind != "commit" {
		return "", cmp.Or(err, ErrDamaged)
	}
	if info, err := r.ask(string(ours), nil); err != nil || info.kind != "commit" {
		return theirs, err
	}
	base, err := r.MergeBase(ours, theirs)
	switch {
	case errors.Is(err, ErrNotFound) && !allowUnrelated:
		return "", ErrUnrelated
	case err != nil && !errors.Is(err, ErrNotFound):
		return "", err
	case base == ours:
		return theirs, nil
	case base == theirs:
		return ours, nil
	}
	return r.Ledgers().Write(JoinEntry(ours, theirs))
}

// JoinEntry is the entry that joins two diverged ledgers.
func JoinEntry(ours, theirs OID) Entry {
	return Entry{Parents: []OID{ours, theirs}, Message: "join two clones' events\n", Payload: []byte(JoinPayload)}
}
