package gitstate

import (
	"strings"
)

const maxCommitSize = 16 << 20

// Commit is a commit object.
type Commit struct {
	ID      OID
	Tree    OID
	Parents []OID
	// Author and Committer are "Name <email>".
	Author, Committer string
	Message           string
}

// Subject returns the message's first line.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimLeft(c.Message, "\n"), "\n")
	return subject
}

// Commit reads the commit that name resolves to, or gives ErrNotFound.
func (r *Repo) Commit(name string) (Commit, error) {
	found, err := r.contents(name, "commit", maxCommitSize)
	if err != nil {
		return Commit{}, err
	}
	return parseCommit(found), nil
}

func parseCommit(found object) Commit {
	headers, message, _ := strings.Cut(string(found.data), "\n\n")
	commit := Commit{ID: found.id, Message: message}
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree = OID(value)
		case "parent":
			commit.Parents = append(commit.Parents, OID(value))
		case "author":
			commit.Author = withoutDate(value)
		case "committer":
			commit.Committer = withoutDate(value)
		}
	}
	return commit
}

// TreeOf returns a commit's tree.
func (r *Repo) TreeOf(commit OID) (OID, error) { return r.Resolve(string(commit) + "^{tree}") }

// TreeBefore returns the tree of a commit's first parent, or the empty tree if it has none.
func (r *Repo) TreeBefore(commit Commit) (OID, error) {
	if len(commit.Parents) == 0 {
		return r.EmptyTree()
	}
	return r.TreeOf(commit.Parents[0])
}

// Commits lists what tip reaches and none of the excluded commits does, parents first.
func (r *Repo) Commits(tip OID, excluded ...OID) ([]Commit, error) {
	return r.listCommits("--topo-order", tip, excluded)
}

func (r *Repo) listCommits(walk string, tip OID, excluded []OID) ([]Commit, error) {
	args := []string{"rev-list", walk, "--reverse", string(tip)}
	for _, id := range excluded {
		args = append(args, "^"+string(id))
	}
	return r.listed(args)
}

// listed reads the commits that a rev-list names.
func (r *Repo) listed(args []string) ([]Commit, error) {
	out, err := r.read(append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var list []Commit
	for id := range strings.FieldsSeq(out) {
		commit, err := r.Commit(id)
		if err != nil {
			return nil, err
		}
		list = append(list, commit)
	}
	return list, nil
}

// WriteCommit makes a commit without touching the index, a ref or a hook. It is
// signed when commit.gpgsign is set.
func (r *Repo) WriteCommit(tree OID, parents []OID, message string) (OID, error) {
	sign, err := r.Setting("commit.gpgsign")
	if err != nil {
		return "", err
	}
	args := commitTreeArgs(tree, parents)
	if sign.Enabled() || r.alwaysSign {
		args = append(args, "-S")
	}
	return r.oid(call{args: args, config: []string{"i18n.commitEncoding=UTF-8"}, stdin: r.mask(message)})
}

func commitTreeArgs(tree OID, parents []OID) []string {
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	return args
}

// MergeBase returns the best common ancestor of one commit and a merge of all
// the others, or ErrNotFound.
func (r *Repo) MergeBase(one OID, others ...OID) (OID, error) {
	args := []string{"merge-base", string(one)}
	for _, other := range others {
		args = append(args, string(other))
	}
	base, err := r.oid(call{args: args})
	if answeredNo(err) {
		return "", ErrNotFound
	}
	return base, err
}

// IsAncestor reports whether descendant reaches ancestor, or is it.
func (r *Repo) IsAncestor(ancestor, descendant OID) (bool, error) {
	if ancestor == descendant {
		return true, nil
	}
	_, err := r.read("merge-base", "--is-ancestor", string(ancestor), string(descendant))
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// IsOnAnyBranch reports whether a local branch reaches a commit.
func (r *Repo) IsOnAnyBranch(commit OID) (bool, error) {
	out, err := r.read("for-each-ref", "--count=1", "--contains", string(commit), branchPrefix)
	return out != "", err
}
