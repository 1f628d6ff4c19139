#!/bin/sh
# Prints a fixture that the given binary wrote: sh record.sh BINARY > format-N.txtar
set -eu
if [ -z "${RECORDING-}" ]; then
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mkdir "$work/bin"
	cp "$1" "$work/bin/git-pf"
	env -i RECORDING=1 HOME="$work" PATH="$work/bin:$PATH" TZ=UTC GIT_CONFIG_NOSYSTEM=1 PF_SESSION=writer sh "$0"
	exit
fi
sample=$(cd "$(dirname "$0")/../sample" && pwd)
exec 3>&1 >&2
refused() { if "$@"; then exit 1; fi; }

git config --global user.name Test
git config --global user.email test@example.com
git init -q -b main "$HOME/repo"
cd "$HOME/repo"
cp "$sample"/base/* .
git add .
git commit -qm 'feat: begin'
git pf init --test 'sh upload_test.sh'
git tag begun
git clone -q --bare . ../origin.git
git remote add origin ../origin.git

git pf start 9 'Pack uploads' --points 1
format=$(git log -1 --format='%(trailers:key=Pf-Format,valueonly)' refs/pf/stories/9)
git pf abandon
git switch -q main

if [ "$format" -ge 3 ]; then
	# The whole proof needs a language that takes probes.
	mkdir size
	echo 'exports.limit = () => 10;' > size/size.js
	cat > size/size.test.js <<-'JS'
		const test = require('node:test');
		const assert = require('node:assert');
		const size = require('./size');
		test('has a limit', () => {
		  assert.equal(size.limit(), 10);
		});
	JS
	cat > size/units.test.js <<-'JS'
		const test = require('node:test');
		const assert = require('node:assert');
		test('knows its unit', () => {
		  assert.equal(require('./size').unit, 'MB');
		});
	JS
	cat > .pf/config.yaml <<-'YAML'
		test:
		  command: sh upload_test.sh
		  suites:
		    - {name: size, paths: ["size/**"], dir: size, command: node --test}
	YAML
	git add size .pf
	git commit -qm 'feat: limit the size'
	git tag -f begun
	git push -qf origin main begun
fi

if [ "$format" -ge 2 ]; then
	git pf milestone start 1.0.0 'Reliable uploads'
	git pf epic add 5 Uploads --milestone 1.0.0
	git pf epic start 5 -m 'Uploads must outlast an outage'
	git pf story add 5-1 'Retry failed uploads' --points 3 --epic 5 --tag network --priority P1 --description 'Outages are short'
	git pf story edit 5-1 --acceptance 'It gives up in the end'
	cat > PLAN.md <<-'PLAN'
		---
		must_haves:
		  artifacts:
		    - path: upload.sh
		      contains: attempt
		---
		<objective>Outlast two outages</objective>
	PLAN
	git pf plan add PLAN.md --story 5-1
	mkdir -p .pi/todos
	echo '{"title": "Log uploads", "status": "closed"}' > .pi/todos/a.md
	mkdir .planning
	printf '# Roadmap\n\n- [ ] **Phase 7: Search** - Find uploads\n\n### Phase 7: Search\n**Goal**: Find uploads\n' > .planning/ROADMAP.md
	git pf import
	rm -r .pi .planning PLAN.md
	git pf start 5-1 --scope 'upload*'
else
	git pf start 5-1 'Retry failed uploads' --points 3 --tag network --scope 'upload*'
fi

git pf rename 5-1 5-2
cp "$sample/red/upload_test.sh" .
git pf commit -t test -m 'add failing test for retries' upload_test.sh
git pf next -m 'One test, red for the missing retry'
refused git pf next -m 'Nothing is built yet'
git pf pause
git pf resume 5-2
git pf scope add queue.py --reason 'Retries will be queued'
printf 'def enqueue(path):\n    raise NotImplementedError\n' > queue.py
cp "$sample/green/upload.sh" .
git pf commit -t feat -m 'retry failed uploads' upload.sh queue.py
git pf waive not-implemented queue.py --reason 'The queue comes later'
sed 's/outages" 2/outages" 1/' "$sample/red/upload_test.sh" > upload_test.sh
git pf test amend --reason 'One outage is the promise'
git pf commit -t test -m 'expect one outage' upload_test.sh

if [ "$format" -ge 2 ]; then
	git pf task add 'Bound the loop'
	git pf task done 1 --commit HEAD~1
	git pf checkpoint add --type decision 'How many tries?' --option three --option five
	git pf checkpoint resolve three
	git pf decide 'No pause between tries'
	git pf consult architect 'Is three enough?' --outcome applied --agent 'echo Recommendation: Yes.'
fi
git pf next -m 'Tries three times: “naïve”, but enough'

# Two clones write at once, so that the ledger has a join.
git push -q origin HEAD
git pf sync
git clone -q ../origin.git ../other
git -C ../other pf sync
git -C ../other pf assess --story 5-2 -m 'Read from another clone'
if [ "$format" -ge 2 ]; then
	# Only an epic with a branch of its own can be given up.
	git -C ../other pf init --strategy phase
	git -C ../other branch pf/phase-07-search
	git -C ../other pf epic finish 7 --discard --yes
	git -C ../other pf epic edit 5 --criterion 'No upload is lost'
	git pf epic edit 5 --goal 'Outlast an outage'
fi
git -C ../other pf sync
PF_SESSION=reader git pf review reject -m 'It never says why' --finding 'P2 upload.sh:7 silent failure'
git pf sync
git pf next -m 'The caller reports it'
set --
if [ "$format" -ge 3 ]; then set -- --met '1 upload.sh:4'; fi
PF_SESSION=reader git pf review approve -m 'The loop at upload.sh:4 is bounded' "$@"
echo '# It tries three times.' >> upload.sh
git pf commit -t docs -m 'say how often' upload.sh
refused git pf finish
git pf reopen --to green --reason 'Test the new comment too'
git pf next -m 'Only a comment changed'
PF_SESSION=reader git pf review approve -m 'The comment at upload.sh:9 is true, and so is upload.sh:4' "$@"
git pf finish

if [ "$format" -ge 2 ]; then
	git pf epic finish 5
	git pf milestone finish 1.0.0
fi

git pf start 6 'Describe uploads' --points 3
git pf next --bypass 'Nothing to test'
git pf next -m 'Nothing to change'
git pf gate pass -m 'The comment says it all'

if [ "$format" -ge 2 ]; then
	# A clone's id and secret are random. These are known, so that the test can be this clone.
	printf '%016d %064d\n' 1 1 > .git/pf/clone
	git pf grant add --tool Bash --scope 'make *' --type always --reason 'Builds are safe'
	git pf grant add --tool Bash --scope 'deploy *' --type once --reason 'Ship the retries'
	git pf grant use --tool Bash --input 'deploy now'
	git pf grant request --tool Write --scope 'docs/**' --type once --reason 'Write the manual'
	request() { git pf grant request --tool Bash --scope "$1" --type always --reason 'It saves time' --json | sed 's/.*"id":"\([^"]*\)".*/\1/'; }
	git pf grant deny "$(request 'curl *')"
	lint=$(request 'lint *')
	git pf grant approve "$lint"
	git pf grant revoke "$lint"
	mkdir .claude
	echo '{"permissions": {"grants": [{"tool": "Edit", "scope": "tests/**", "grant_type": "always"}]}}' > .claude/settings.local.json
	git pf grant import
	rm -r .claude
	# A failed call gets its grant back, and a session takes its grants with it.
	git pf grant add --tool Bash --scope 'ship *' --type once --reason 'Ship it again'
	git pf grant add --tool Bash --scope 'try *' --type session --session s1 --reason 'For this session'
	for event in PreToolUse PostToolUseFailure SessionEnd; do
		printf '{"hook_event_name": "%s", "session_id": "s1", "cwd": "%s", "tool_name": "Bash", "tool_input": {"command": "ship now"}, "tool_use_id": "t1"}' "$event" "$PWD" |
			PF_SESSION=s1 git pf agent hook --host claude
	done
fi
git switch -q main

if [ "$format" -ge 3 ]; then
	# A story takes over an abandoned one's work, and with it the lock.
	git pf start 8-1 'Refuse large files' --points 3
	sed 's/10/20/' size/size.test.js > edited
	cat edited - > size/size.test.js <<-'JS'
		test('refuses a large file', () => {
		  assert.equal(size.fits(20), true);
		  assert.equal(size.fits(21), false);
		});
	JS
	rm edited
	git pf commit -t test -m 'expect large files to be refused' size/size.test.js
	git pf next -m 'Two tests, red for the old limit'
	work=$(git rev-parse HEAD)
	git pf abandon
	git switch -qc large-files "$work"
	git pf start 8-2 'Refuse files over the limit' --points 3 --here
	git pf next -m 'The same two tests'
	cat > size/size.js <<-'JS'
		exports.limit = () => 20;
		exports.fits = (size) => {
		  if (size < 0) {
		    throw new RangeError('a size cannot be negative');
		  }
		  return size <= exports.limit();
		};
	JS
	git pf commit -t feat -m 'refuse large files' size/size.js
	git pf next -m 'The limit is 20'
	PF_SESSION=reader git pf review approve -m 'The bound at size/size.js:6 is inclusive'
	git pf finish

	PF_SESSION= git pf redact 8-2 "$(git log -1 --format=%H --grep='The limit is 20' refs/pf/stories/8-2)" --reason 'The limit is not public yet'

	# A rejection follows the work to another story, which lands in an emergency.
	git pf start 11-1 'Name the unit' --points 1
	echo 'Sizes are in MB.' > unit.txt
	git pf commit -t docs -m 'name the unit' unit.txt
	git pf next -m 'One line'
	PF_SESSION=reader git pf review reject -m 'Which MB?' --finding 'P1 unit.txt:1 ambiguous'
	work=$(git rev-parse HEAD)
	git pf abandon
	git switch -qc unit "$work"
	git pf start 11-2 'Name the unit now' --points 1 --here
	PF_SESSION= git pf finish --emergency 'Users read the sizes as GB'

	# The reviewer subagent approves, with a test as its evidence.
	git pf start 12 'Name the unit in code' --points 1 --acceptance 'The unit is MB'
	echo "exports.unit = 'MB';" >> size/size.js
	git pf commit -t feat -m 'export the unit' size/size.js
	git pf next -m 'The failing test now passes'
	approve="git pf review approve -m size/size.js:8 --met '1 knows its unit'"
	printf '{"hook_event_name": "PreToolUse", "session_id": "writer", "cwd": "%s", "agent_id": "r1", "agent_type": "pf-reviewer", "tool_name": "Bash", "tool_input": {"command": "%s"}}' "$PWD" "$approve" |
		git pf agent hook --host claude
	env -u PF_SESSION CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=writer sh -c "$approve"
	git pf finish

	# A story follows its epic to a new id.
	git pf epic add 13 Downloads
	git pf story add 13-1 'Resume a download' --epic 13
	git pf rename epics/13 14

	# A pull request gets a request for changes, which is then dismissed. The host is a stand-in.
	git clone -q --bare . ../hosted.git
	node "$sample/../ledgers/host.js" ../hosted.git | (
		read -r port
		trap 'node -e "fetch(process.argv[1])" "http://127.0.0.1:$port/stop"' EXIT
		export GITEA_TOKEN=only-for-this-recording
		git remote add hosted "http://127.0.0.1:$port/owner/shop.git"
		git config remote.hosted.pushurl ../hosted.git
		git config remote.pushDefault hosted
		git config branch.main.remote hosted
		printf 'review:\n  forge: true\nforge:\n  kind: gitea\n' >> .pf/config.yaml
		git commit -qam 'chore: review on the host' --no-verify
		git pf start 10 'Explain the limit' --points 1
		echo 'Files may have 20 MB.' > limit.txt
		git pf commit -t docs -m 'explain the limit' limit.txt
		git pf next -m 'One line'
		git pf review request
		git pf sync hosted
		git pf sync hosted
		git switch -q main
		git reset -q --hard HEAD~1
	)
fi

exec >&3
answer() {
	echo "-- git pf $* --"
	git pf "$@" --json
}
kept='refs/heads refs/tags refs/notes refs/pf'
echo "Written by record.sh in storage format $format. Never edit it or record it again."
echo '-- refs --'
git for-each-ref --format='%(objectname) %(refname)' $kept
answer board
answer status 5-2
answer status 6
answer audit begun..main
if [ "$format" -ge 3 ]; then
	answer status 8-2
fi
if [ "$format" -ge 2 ]; then
	answer story show 5-2
	answer epic show 5
	answer epic list
	answer milestone list
	answer import show
	answer grant list --all
	echo '-- clone --'
	cat .git/pf/clone
fi
echo '-- stream --'
git fast-export $(git for-each-ref --format='%(refname)' $kept)
