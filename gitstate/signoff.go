package gitstate

import "strings"

const signOffKey = "Signed-off-by: "

// SignOff adds the author's sign-off to the message of a commit that is to follow parent, where that
// is the rule. format.signOff decides; unset, the author's latest commit does, or else most recent ones.
func (r *Repo) SignOff(message string, parent OID) (string, error) {
	setting, err := r.Setting("format.signoff")
	if err != nil || setting.Key != "" && !setting.Enabled() {
		return message, err
	}
	var recent []Commit
	if !setting.Enabled() {
		if recent = r.recentWork(parent); countSignedOff(recent) == 0 {
			return message, nil
		}
	}
	author, err := r.Identity()
	if err != nil {
		return message, err
	}
	for i, commit := range recent {
		if commit.Author == author {
			recent = recent[i : i+1]
			break
		}
	}
	line := signOffKey + author + "\n"
	if !setting.Enabled() && 2*countSignedOff(recent) <= len(recent) || strings.Contains(message, "\n"+line) {
		return message, nil
	}
	// Our messages are a subject alone, or end in trailers.
	if message = strings.TrimRight(message, "\n") + "\n"; !strings.Contains(message, "\n\n") {
		message += "\n"
	}
	return message + line, nil
}

// recentWork lists the newest commits under tip. Merges seldom have a sign-off, so it follows what they brought in.
func (r *Repo) recentWork(tip OID) (work []Commit) {
	const depth = 20
	for range depth {
		commit, err := r.Commit(string(tip))
		if err != nil {
			break // A shallow clone ends here.
		}
		if len(commit.Parents) < 2 {
			work = append(work, commit)
		}
		if len(commit.Parents) == 0 {
			break
		}
		tip = commit.Parents[len(commit.Parents)-1]
	}
	return work
}

func countSignedOff(commits []Commit) (count int) {
	for _, commit := range commits {
		if strings.Contains(commit.Message, "\n"+signOffKey) {
			count++
		}
	}
	return count
}
