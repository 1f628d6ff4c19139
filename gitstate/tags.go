package gitstate

// TagPrefix starts the full name of every tag.
const TagPrefix = "refs/tags/"

// Tag makes an annotated tag, signed if tag.gpgSign is set. It never moves one.
func (r *Repo) Tag(name string, commit OID, message string) error {
	_, err := r.run(call{args: []string{"tag", "--annotate", "--cleanup=whitespace", "--file=-", "--", name, string(commit)}, stdin: r.mask(message)})
	return err
}
