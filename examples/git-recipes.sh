## Recipes that read git pf's record with plain git. They use story 5-2.
## Copy the one that you need: this file is not meant to be run whole.
## docs/storage.md lists the refs and trailers.

## Search the branch. Text that a user wrote cannot match a search that is anchored with ^ and $.

# Every commit of one story
git log --oneline --grep='^Pf-Story: 5-2$'

# Every rejection
git log --oneline --grep='^Pf-Verdict: rejected$'

# One story's verdicts
git log --oneline --all-match --grep='^Pf-Story: 5-2$' --grep='^Pf-Event: verdict$'

# What was committed in red
git log --oneline --grep='^Pf-Phase: red$'

# Stories that landed with a waiver
git log --oneline --all-match --grep='^Pf-Event: finish$' --grep='^Pf-Waiver: '

## Print trailers. Use one %(trailers) in a format: on git 2.39, two of them each print the keys of both.

# A story's moves, one a line
git log --reverse --all-match --grep='^Pf-Story: 5-2$' --grep='^Pf-To: ' --format='%(trailers:key=Pf-From,key=Pf-To,valueonly,separator=%x20to%x20)'

# Verdicts, counted
git shortlog -sn --group=trailer:Pf-Verdict --grep='^Pf-Event: verdict$' HEAD

## Hide the handoff commits. They are empty, so any path leaves them out.

# Only the work, by trailer
git log --oneline --invert-grep --grep='^Pf-Id: '

# Only commits that change a file
git log --oneline -- :/

## Read the notes. A note is on the commit that was tested or judged, which is often a handoff commit.
## --grep searches notes only with --notes=pf or notes.displayRef.

# Commits with their test results and verdicts
git log --notes=pf

# The commits on which the tests failed a gate
git log --notes=pf --format='%h %s' --grep='^Pf-Event: attempt$'

# Show the notes in every git log
git config --add notes.displayRef refs/notes/pf
git log

## Keep the record out of --all. --exclude must come before it.

# All but the record
git log --oneline --exclude='refs/pf/*' --exclude='refs/pf-remotes/*' --exclude='refs/notes/*' --exclude='refs/worktree/pf/*' --all

# The same in most repositories, and shorter
git log --oneline --branches --tags --remotes

## Read a ledger.

# Every story, with its status and phase
git for-each-ref --format='%(refname:lstrip=3) %(trailers:key=Pf-Status,key=Pf-Phase,valueonly,separator=%x20)' refs/pf/stories

# One story's events
git log --reverse --format='%h %s' refs/pf/stories/5-2

# The gates that failed, in any story
git log --oneline --glob='refs/pf/stories/*' --grep='^Pf-Event: attempt$'

# The last rejection, in full
git show "$(git rev-list -1 --grep='^Pf-Verdict: rejected$' refs/pf/stories/5-2):event.json"

## A clone has no ledgers at first. Without git pf, fetch them like this. Never put this refspec
## in git's settings, where a plain fetch or push could overwrite events.

# Fetch the record
git fetch origin 'refs/pf/stories/*:refs/pf/stories/*' refs/notes/pf:refs/notes/pf
git log -1 --format=%s refs/pf/stories/5-2
