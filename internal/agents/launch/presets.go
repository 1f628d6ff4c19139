package launch

import "strings"

// preset says how a host is started. What it is to allow depends on the job: see permit.
type preset struct {
	program                     string
	headless, interactive       mode
	sessionFlag, transcriptFlag string
}

// mode holds the arguments before and after the options. The brief is on stdin unless it is the last argument.
type mode struct {
	before, after   []string
	briefAsArgument bool
}

func presetOf(host string) preset {
	afterDashes := mode{after: []string{"--"}, briefAsArgument: true}
	switch host {
	case "claude":
		return preset{program: "claude", headless: mode{before: []string{"-p"}}, interactive: afterDashes, sessionFlag: "--session-id"}
	case "codex":
		return preset{program: "codex", headless: mode{before: []string{"exec"}, after: []string{"-"}}, interactive: afterDashes}
	case "gemini":
		return preset{
			program: "gemini", headless: mode{after: []string{"-p", "Follow the brief above."}},
			interactive: mode{after: []string{"-i"}, briefAsArgument: true},
		}
	case "cursor":
		// It is also installed as "agent", a name that other programs take too.
		return preset{program: "cursor-agent", headless: mode{before: []string{"-p"}, after: []string{"--"}, briefAsArgument: true}, interactive: afterDashes}
	case "opencode":
		return preset{program: "opencode", headless: mode{before: []string{"run"}}, interactive: mode{after: []string{"--prompt"}, briefAsArgument: true}}
	case "pi":
		// Its -p, and any flag of an extension's, would take a word that follows.
		return preset{program: "pi", headless: mode{after: []string{"-p"}}, interactive: afterDashes, transcriptFlag: "--session"}
	}
	return preset{}
}

func (p Program) mode(job Job) mode {
	if job.Interactive {
		return presetOf(p.Host).interactive
	}
	return presetOf(p.Host).headless
}

// asArgument points to a brief that no argument can hold: Linux takes 128 KiB, and no NUL.
func asArgument(brief string) string {
	if len(brief) >= 128<<10 || strings.ContainsRune(brief, 0) {
		return "Read your brief from the file that the environment variable PF_BRIEF names, and follow it."
	}
	return brief
}
