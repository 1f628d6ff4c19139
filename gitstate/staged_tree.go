package gitstate

// StagedTree writes the tree that the next commit would have. In a hook, that is of the index which git made for the commit.
func (r *Repo) StagedTree() (OID, error) {
	return r.oid(call{args: []string{"write-tree"}})
}
