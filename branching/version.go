package branching

import (
	"strings"

	"github.com/Masterminds/semver/v3"

	"gitpf/commits"
	"gitpf/gitstate"
)

// NextVersion suggests the version of what tip adds to the highest release tag:
// major after a breaking change, minor after a feature, and else a patch.
func NextVersion(repo *gitstate.Repo, tip gitstate.OID) (string, error) {
	tags, err := repo.Refs(gitstate.TagPrefix)
	if err != nil {
		return "", err
	}
	latest := semver.MustParse("v0.0.0")
	var released []gitstate.OID
	for _, tag := range tags {
		name := strings.TrimPrefix(tag.Name, gitstate.TagPrefix)
		version, err := semver.NewVersion(name)
		if err == nil && strings.Contains(name, ".") && version.Prerelease() == "" && version.GreaterThan(latest) {
			latest, released = version, []gitstate.OID{tag.ID}
		}
	}
	since, err := repo.Commits(tip, released...)
	next := latest.IncPatch()
	for _, commit := range since {
		subject, _ := commits.ParseSubject(commit.Subject())
		if subject.Breaking || strings.Contains(commit.Message, "\nBREAKING CHANGE: ") || strings.Contains(commit.Message, "\nBREAKING-CHANGE: ") {
			next = latest.IncMajor()
			break
		}
		if subject.Type == "feat" {
			next = latest.IncMinor()
		}
	}
	return next.Original(), err
}
