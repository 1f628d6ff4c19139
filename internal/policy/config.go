package policy

import (
	"cmp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"gitpf/branching"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Where policy lives, from the repository's root.
const (
	ConfigPath   = ".pf/config.yaml"
	WorkflowsDir = ".pf/workflows"
	GatesDir     = ".pf/gates"
)

// Config is .pf/config.yaml with its defaults filled in.
type Config struct {
	// Requires constrains the version of git pf.
	Requires  string
	Test      Test
	Checks    []Check
	Proof     Proof
	Branching Branching
	Commits   Commits
	Worktree  Worktree
	Server    Server
	Verify    Verify
	Review    Review
	Forge     Forge
	Audit     Audit
	Workflow  Workflow
	Plan      Plan
	Sync      Sync
	Models    Models
	Routing   Routing
	Grants    Grants
	Guard     Guard
	Context   Context
	Persona   Persona
}

// Test says how the project's tests are run.
type Test struct {
	Command, Report string
	Timeout         time.Duration
	Retries         int
	Quarantine      []string
	Suites          []Suite
}

// Suite is one test command, and the paths it covers.
type Suite struct {
	Name                 string
	Paths                []string
	Dir, Command, Report string
}

// Branching says where stories are worked on and where they land.
type Branching struct {
	// Strategy is story, none, phase or milestone.
	Strategy string
	Target   string
	// A template that is empty is the default.
	StoryTemplate, PhaseTemplate, MilestoneTemplate string
}

// Template returns the name template of a strategy's branches.
func (b Branching) Template(strategy branching.Strategy) string {
	switch strategy {
	case branching.Phase:
		return cmp.Or(b.PhaseTemplate, branching.PhaseTemplate)
	case branching.Milestone:
		return cmp.Or(b.MilestoneTemplate, branching.MilestoneTemplate)
	}
	return cmp.Or(b.StoryTemplate, branching.StoryTemplate)
}

// Sync says how ledgers are kept on remotes.
type Sync struct {
	// Branches maps them to ordinary branches.
	Branches bool
}

// Commits shapes commit messages.
type Commits struct {
	Handoff bool
	// Scope is story or free.
	Scope string
	// Prefix is the "type" or "type(scope)" of our own commits when Scope is free.
	Prefix string
}

// Worktree prepares a story's new worktree.
type Worktree struct{ Setup string }

// Verify sets how findings count.
type Verify struct {
	// Scope is warn or block.
	Scope string
}

// Review says who may approve.
type Review struct {
	// Independent refuses every self-review. Unless it is set to false, an agent's is refused anyway.
	Independent, AgentsMaySelfReview bool
	// Forge makes a review on the host a verdict.
	Forge bool
	// Signers is the path of an allowed-signers file; SignerLines is such a
	// file's lines, given in place. At most one of them is set.
	Signers     string
	SignerLines []string
}

// Independence says who may not approve their own work.
func (r Review) Independence() story.Independence {
	return story.Independence{OfAll: r.Independent, OfAgents: !r.AgentsMaySelfReview}
}

// Audit names what needs no approval.
type Audit struct{ Exempt []string }

// Workflow holds the settings that all workflows share.
type Workflow struct {
	AutoAdvance bool
	// MarkerMode means that a program reads the agent's markers. In RelayMode it hands off unasked.
	MarkerMode, RelayMode bool
	// MaxReturns is how often in a row a stopping agent is sent back to work.
	MaxReturns int
}

const (
	noCommand = "none"
	// AutoCommand stands for a suite for each package that the files show.
	AutoCommand = "auto"
	// DefaultSuite names the tests at the root.
	DefaultSuite = "default"
)

// IsAuto reports whether the suites are still to be found. Until they are, AllSuites has the word itself for a command.
func (t Test) IsAuto() bool { return t.Command == AutoCommand }

// Waived reports whether the project has declared that it has no tests to run.
func (t Test) Waived() bool { return t.Command == noCommand }

// WithoutSuites gives the same settings, with no tests to run.
func (t Test) WithoutSuites() Test {
	t.Command, t.Report, t.Suites = noCommand, "", nil
	return t
}

// AllSuites lists everything to run: the command, as the suite "default", then the suites.
func (t Test) AllSuites() []Suite {
	if t.Waived() {
		return nil
	}
	var all []Suite
	if t.Command != "" {
		all = append(all, Suite{Name: DefaultSuite, Command: t.Command, Report: t.Report})
	}
	return append(all, t.Suites...)
}

// Allows refuses a version of git pf that the project rules out. A build
// with no release number cannot be compared, and is allowed.
func (c Config) Allows(version string) error {
	if c.Requires == "" {
		return nil
	}
	constraint, err := semver.NewConstraint(c.Requires)
	if err != nil {
		return refusal.CannotCheck("BAD_POLICY", "%s: requires cannot be %q", ConfigPath, c.Requires).WithFix(constraintRule)
	}
	constraint.IncludePrerelease = true
	if running, ok := release(version); ok && !constraint.Check(running) {
		return refusal.CannotCheck("BAD_POLICY", "%s requires git pf %s, and this is %s", ConfigPath, oneLine(c.Requires), version).
			WithFix("install a version of git pf that matches %s", oneLine(c.Requires))
	}
	return nil
}

const constraintRule = `write a version constraint in quotes, such as ">=1.2"`

// release parses a version. A snapshot that knows none is 0.0.0-snapshot.
func release(version string) (*semver.Version, bool) {
	parsed, err := semver.NewVersion(version)
	return parsed, err == nil && !strings.HasPrefix(parsed.String(), "0.0.0-")
}
