package policy

import (
	"slices"
	"strings"

	"gitpf/branching"
)

// shape is the kind of value that a key takes.
type shape int

const (
	aSection shape = iota
	// someSections is a list of them. In someRules, an item may be text instead.
	someSections
	someRules
	aText
	someTexts
	aSwitch
	aCount
	aTime
	aTokenCount
	aPercentage
	aModelID
)

// configKey describes a key. Its name has dots for nesting, and NAME for a part that the user chooses.
type configKey struct {
	name  string
	shape shape
	// usual is the default, as it would be written; words are the values allowed, with spaces between.
	usual, words string
	about        string
}

const hostWindow = "The size of this host's context in tokens, in place of `window`."

const ruleLevels = "block warn off"

var configKeys = []configKey{
	{"requires", aText, "", "", `The versions of git pf that may be used, in quotes, such as ">=1.2". It holds builds from source too.`},
	{"test", aSection, "", "", "How the project's tests are run."},
	{"test.command", aText, "", "", "The shell command that runs the tests. `auto` finds each package's own, and runs those that a change can reach. `none` declares that there are none, which counts as a waiver."},
	{"test.report", aText, "", "", "The report file that the command writes."},
	{"test.timeout", aTime, "10m", "", "The time limit: `90s`, `1h30m`, or a number of seconds."},
	{"test.retries", aCount, "0", "", "How often failing tests are run again."},
	{"test.quarantine", someTexts, "", "", "Names of tests that may fail."},
	{"test.suites", someSections, "", "", "More test commands, each with a name and a command. `test.command` may be set as well, and is then the suite named `default`; it cannot be `none`. Beside `auto`, a suite takes the place of the package with its name."},
	{"test.suites.name", aText, "", "", "A name that no other suite has."},
	{"test.suites.paths", someTexts, "", "", "Globs for the files that the suite covers."},
	{"test.suites.dir", aText, "", "", "Where the suite runs, inside the repository."},
	{"test.suites.command", aText, "", "", "The shell command that runs the suite."},
	{"test.suites.report", aText, "", "", "The report file that the command writes."},
	{"checks", someSections, "", "", "A list of commands that a change must not break, such as lint, types and build. Each needs a name and a command, and blocks a change only if it passed at the base. `checks: []` keeps `init` from adding any."},
	{"checks.name", aText, "", "", "What findings call the check. The one named `build` also runs before tests that need it."},
	{"checks.command", aText, "", "", "The shell command, run at the repository's root."},
	{"checks.paths", someTexts, "", "", "Globs. With any, the check runs only for a change to one of them."},
	{"checks.quick", aSwitch, "false", "", "Whether pre-commit runs it too, on what is staged."},
	{"checks.local", aSwitch, "false", "", "Whether it runs in your own folder, to ask if migrations are applied or a client is generated. It cannot be quick as well."},
	{"proof", aSection, "", "", "How a change is held against its tests."},
	{"proof.lines", aPercentage, "50", "", "The share of the changed lines that the tests must run. `off` asks for no share."},
	{"proof.budget", aTime, "", "", "The time for knock-outs: `90s`, `2m`, or a number of seconds. Unset, it goes by the suite's own time."},
	{"proof.exempt", someTexts, "", "", "Globs of paths that need no proof. A failing test still counts."},
	{"proof.rules", aSection, "", "", "What a rule's findings do, in place of the severity that it takes from the case at hand."},
	{"proof.rules.failing", aText, "", ruleLevels, "A test fails, and did not at the base."},
	{"proof.rules.unproven", aText, "", ruleLevels, "The code changed, and no test fails without the change."},
	{"proof.rules.loosened", aText, "", ruleLevels, "A test that fails on the new code was edited so that it passes on both."},
	{"proof.rules.behaviour-changed", aText, "", ruleLevels, "An old test fails on the new code, and was edited to agree with it."},
	{"proof.rules.left-the-run", aText, "", ruleLevels, "A test is not in the run."},
	{"proof.rules.never-run", aText, "", ruleLevels, "No test runs a new function, or most of the changed lines."},
	{"proof.rules.unchecked-result", aText, "", ruleLevels, "The tests pass though a changed function gives a wrong answer."},
	{"proof.rules.check-failed", aText, "", ruleLevels, "A check that passed at the base fails, or a changed file does not parse."},
	{"branching", aSection, "", "", "Where stories are worked on, and where they land."},
	{"branching.strategy", aText, "story", "story none phase milestone", "`story` gives each story a branch. With the others, stories share one."},
	{"branching.target", aText, "", "", "The branch that stories are merged into."},
	{"branching.story_template", aText, branching.StoryTemplate, "", "The name of a story's branch, with `{story}` or `{slug}` in it."},
	{"branching.phase_template", aText, branching.PhaseTemplate, "", "The name of an epic's branch, with `{phase}` or `{slug}` in it."},
	{"branching.milestone_template", aText, branching.MilestoneTemplate, "", "The name of a milestone's branch, with `{milestone}` or `{slug}` in it."},
	{"sync", aSection, "", "", "How ledgers are kept on remotes."},
	{"sync.ledger", aText, "refs", "refs branches", "`branches` keeps ledgers on remotes as ordinary branches."},
	{"commits", aSection, "", "", "The shape of commit messages."},
	{"commits.handoff", aSwitch, "true", "", "Whether each transition and verdict also puts an empty commit on the work branch."},
	{"commits.scope", aText, "story", "story free", "With `story`, a subject's scope is the story's id, as in `feat(5-2): retry`. With `free`, the scope is yours."},
	{"commits.prefix", aText, "chore", "", "The `type` or `type(scope)` of git pf's own commits when the scope is `free`."},
	{"worktree", aSection, "", "", "How a story's work tree is prepared."},
	{"worktree.setup", aText, "", "", "A shell command that runs in each new work tree."},
	{"server", aSection, "", "", "How the project is served for a person to look at."},
	{"server.command", aText, "", "", "The shell command that serves it, in the foreground. A checkpoint starts it when nothing listens at its local URL. `none` turns that off, and keeps `init` from adding one."},
	{"server.timeout", aTime, "1m", "", "How long the server may take to answer."},
	{"verify", aSection, "", "", "How findings count."},
	{"verify.scope", aText, "warn", "warn block", "What a change outside the story's scope does."},
	{"review", aSection, "", "", "Who may approve."},
	{"review.independent", aSwitch, "", "", "`true` refuses every self-review, and `false` none. Unset, only an agent's is refused."},
	{"review.signers", someTexts, "", "", "The path of a committed SSH allowed-signers file, or a list of its lines. Only these keys can approve."},
	{"review.forge", aSwitch, "false", "", "Whether a review of the pull request on the host is a verdict."},
	{"forge", aSection, "", "", "The repository's host, where the remote's address does not tell."},
	{"forge.kind", aText, "", "github gitlab gitea", "What the host runs. Forgejo is `gitea`."},
	{"forge.url", aText, "", "", "The host's front page, such as `https://git.example.com`. It must be on the remote's own host."},
	{"audit", aSection, "", "", "What the audit lets through."},
	{"audit.exempt", someTexts, "", "", "Globs of paths that need no approval. The policy is never exempt."},
	{"plan", aSection, "", "", "Where plans are kept."},
	{"plan.dir", aText, PlansDir, "", "Where `git pf plan new` makes its folders."},
	{"workflow", aSection, "", "", "Settings that all workflows share."},
	{"workflow.auto_advance", aSwitch, "false", "", "Whether a gate answers the checkpoints that it may."},
	{"workflow.marker_mode", aSwitch, "false", "", "Whether a program reads the agent's markers."},
	{"workflow.relay_mode", aSwitch, "false", "", "Whether that program hands off unasked."},
	{"workflow.max_returns", aCount, "3", "", "How often in a row a stopping agent is sent back."},
	{"models", aSection, "", "", "Which model each role gets."},
	{"models.profile", aText, "balanced", "balanced quality budget", "The profile that gives each role its tier."},
	{"models.overrides", aSection, "", "", "Exceptions to the profile, by role."},
	{"models.overrides.NAME", aModelID, "", "", "A tier, a tier's alias or a model id."},
	{"models.providers", aSection, "", "", "The model ids of the tiers, by provider."},
	{"models.providers.NAME", aSection, "", "", "This provider's model for each tier."},
	{"models.providers.NAME.reasoning", aModelID, "", "", "The model of the reasoning tier."},
	{"models.providers.NAME.mid", aModelID, "", "", "The model of the mid tier."},
	{"models.providers.NAME.fast", aModelID, "", "", "The model of the fast tier."},
	{"routing", aSection, "", "", "How a tier moves with the work."},
	{"routing.strategy", aText, "static", "static complexity", "`complexity` moves the tier by a score of the work."},
	{"routing.provider", aModelID, "", "", "The provider whose models are used."},
	{"routing.max_escalations", aCount, "1", "", "How often failed attempts and rejections may raise a tier."},
	{"routing.complexity_thresholds", aSection, "", "", "The scores at which a tier moves."},
	{"routing.complexity_thresholds.downgrade_max", aCount, "2", "", "A score up to this drops a tier. It must be below `upgrade_min`."},
	{"routing.complexity_thresholds.upgrade_min", aCount, "6", "", "A score from this on raises a tier."},
	{"grants", aSection, "", "", "Limits on what can be granted."},
	{"grants.deny", someRules, "", "", "Rules such as `Bash(git push *)` that no grant can allow."},
	{"grants.deny.tool", aText, "", "", "The tool, such as Bash or Write."},
	{"grants.deny.scope", aText, "", "", "A command pattern, a path glob or a host name."},
	{"grants.deny.reason", aText, "", "", "Why, for those who read this file."},
	{"guard", aSection, "", "", "The files that an agent may not write. A glob with no inner slash matches at any depth. One with a slash starts at the root, or with `~/` at the home folder. A folder's covers everything in it. Letter case does not matter."},
	{"guard.protected", someTexts, "", "", "Globs that replace the built-in list; `[]` turns it off. Its keys and logins are `*.pem`, `*.key`, `*.p8`, `*.p12`, `*.pfx`, `*.ppk`, `*.jks`, `*.keystore`, SSH keys, `.netrc`, `.npmrc`, `.pypirc`, `.pgpass`, `.git-credentials`, `.htpasswd`, `credentials` files, `~/.ssh`, `~/.aws`, `~/.gnupg`, `~/.azure`, and the logins of gcloud, gh, kubectl and Docker."},
	{"guard.also", someTexts, "", "", "Globs that add to the list."},
	{"guard.except", someTexts, "", "", "Globs that are exempt from the list. They win over all others."},
	{"persona", aSection, "", "", "The agents' voice. A bad value here is only a warning."},
	{"persona.theme", aText, "", "", "The characters that roles play: see `git pf theme list`."},
	{"persona.style", aText, "", "", "The way that agents answer: see `git pf style list`."},
	{"persona.verbosity", aText, "", "low medium high", "How much agents say."},
	{"persona.formality", aText, "", "formal casual playful", "The tone that agents take."},
	{"persona.humor", aText, "", "enabled disabled subtle", "Whether agents joke."},
	{"persona.emoji_use", aText, "", "none minimal frequent", "How often agents use emoji."},
	{"context", aSection, "", "", "The size of an agent's context, and thresholds in percent of it."},
	{"context.window", aTokenCount, "", "", "The size of the context in tokens, where the host reports none."},
	{"context.warn", aPercentage, "60", "", "From this share the agent is warned. `off` turns it off."},
	{"context.breaker", aPercentage, "80", "", "From this share tools are denied, but for those that commit, assess and hand off. `off` turns it off."},
	{"context.critical", aPercentage, "85", "", "From this share the warning is critical. `off` turns it off."},
	{"context.clear", aPercentage, "60", "", "From this share `handoff marker` asks for a fresh context. `off` turns it off."},
	{"context.claude_window", aTokenCount, "", "", hostWindow},
	{"context.codex_window", aTokenCount, "", "", hostWindow},
	{"context.gemini_window", aTokenCount, "", "", hostWindow},
	{"context.cursor_window", aTokenCount, "", "", hostWindow},
	{"context.opencode_window", aTokenCount, "", "", hostWindow},
	{"context.pi_window", aTokenCount, "", "", hostWindow},
}

func keyNames() []string {
	names := make([]string, len(configKeys))
	for i, key := range configKeys {
		names[i] = key.name
	}
	return names
}

func keyNamed(name string) configKey {
	name = canonical(name)
	if at := slices.IndexFunc(configKeys, func(key configKey) bool { return len(key.name) == len(name) && canonical(key.name) == name }); at >= 0 {
		return configKeys[at]
	}
	return configKey{}
}

func isKey(name string) bool { return keyNamed(name).name != "" }

func (f field) key() configKey { return keyNamed(canonical(f.name)) }

// orDefault gives a key that is not set the value that configKeys has for it.
func (f field) orDefault() field {
	if f.asText() == "" {
		f.text = f.key().usual
	}
	return f
}

func (f field) asSwitch() bool { return f.orDefault().asBool(false) }

// asChoice reads one of the words that configKeys allows.
func (f field) asChoice() string { return f.orDefault().asOneOf(strings.Fields(f.key().words)...) }
