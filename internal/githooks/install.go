package githooks

import "errors"

// Install makes git reach `git pf hook` for each hook.
func Install(site Site, hooks []string) (Outcome, error) { return Outcome{Manager: "git"}, errPending }

// Uninstall puts back what Install found.
func Uninstall(site Site, hooks []string) (Outcome, error) {
	return Outcome{Manager: "git"}, errPending
}

// ManagedFiles lists the work-tree files that Install might edit.
func ManagedFiles(site Site) []string { return nil }

// Inspect says what git will run for each hook.
func Inspect(site Site, hooks []string) []Report { return nil }

// Commitlint reports whether commitlint is set up, and a prefix that it accepts.
func Commitlint(root string) (prefix string, found bool) { return "", false }

var errPending = errors.ErrUnsupported
