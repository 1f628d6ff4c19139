package gitstate

// Ignored lists the work tree's ignored paths, and the untracked ones that match the patterns.
// A folder that is ignored as a whole is one entry, with a closing slash.
func (r *Repo) Ignored(patterns ...string) ([]string, error) {
	if r.Root == "" {
		return nil, nil
	}
	out, err := r.read(listIgnored(patterns)...)
	return fields(out), err
}

// IgnoredInSubmodules is Ignored for the submodules that are checked out, at any depth.
func (r *Repo) IgnoredInSubmodules(patterns ...string) ([]string, error) {
	if r.Root == "" {
		return nil, nil
	}
	return r.listInSubmodules(listIgnored(patterns)...)
}

func listIgnored(patterns []string) []string {
	return append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}, excluding(patterns)...)
}

func excluding(patterns []string) (args []string) {
	for _, pattern := range patterns {
		args = append(args, "--exclude="+pattern)
	}
	return args
}
