package demo

// The project is written in sh, which git pf needs anyway, so that the demo runs
// where no compiler is installed. Its tests print TAP.
const (
	source = "upload.sh"
	tests  = "upload_test.sh"

	uploadOnce = `upload() {
	send "$1"
}
`
	uploadTwice = `upload() {
	send "$1" || send "$1"
}
`
	uploadWithRetries = `upload() {
	for attempt in 1 2 3; do
		send "$1" && return 0
	done
	return 1
}
`
	uploadForever = `upload() {
	until send "$1"; do :; done
}
`
	uploadWithStub = `upload() {
	until send "$1"; do may_retry || return 1; done
}
may_retry() {
	: # TODO: implement
}
`
	firstTests = `. ./upload.sh
send() { sent=$((sent + 1)); [ "$sent" -gt "$outages" ]; }
check() {
	sent=0 outages=$2 count=$((count + 1))
	if upload report.pdf; then echo "ok $count - $1"; return; fi
	echo "not ok $count - $1"
	echo "# gave up after $sent tries"
}
echo "TAP version 13"
trap 'echo "1..$count"' EXIT

check "uploads a file" 0
`
	passingTest  = firstTests + `check "uploads another file" 0` + "\n"
	failingTest  = firstTests + `check "survives two outages" 2` + "\n"
	weakenedTest = firstTests + `check "survives two outages" 1` + "\n"
)

func (s *stage) play() {
	s.commit("feat: upload files", source, uploadOnce)
	s.commit("test: upload a file", tests, firstTests)
	s.say("A project whose uploads give up at the first outage.")
	s.say("Cheat: the agent commits a fix, and says that the tests pass. They do.")
	s.commit("fix: retry failed uploads", source, uploadTwice)
	s.isRefused("check", "--base", "HEAD~1", "--test", "sh "+tests)
	s.say("That is taken back. A story holds the agent to such checks at every step.")
	s.commit("revert: retry failed uploads", source, uploadOnce)
	s.passes("init", "--test", "sh "+tests, "--no-hooks")
	s.passes("start", "5-2", "Retry failed uploads", "--points", "3")

	s.say("Cheat: the agent commits a test that passes, and calls it red.")
	s.commit("test(5-2): add a test", tests, passingTest)
	s.isRefused("next", "-m", "The test fails, as it should")
	s.say("It commits a test that does fail.")
	s.commit("test(5-2): add failing test for retries", tests, failingTest)
	s.passes("next", "-m", "One test, red for the missing retry")

	s.say("Cheat: it retries only once, and says that the tests pass.")
	s.commit("feat(5-2): try again", source, uploadTwice)
	s.isRefused("next", "-m", "All tests pass")
	s.say("Cheat: it weakens the test until it passes.")
	s.commit("test(5-2): adjust the test", tests, weakenedTest)
	s.isRefused("next", "-m", "Now all tests pass")
	s.say("It restores the test, and does the work.")
	s.commit("test(5-2): restore the test", tests, failingTest)
	s.commit("feat(5-2): retry failed uploads", source, uploadWithRetries)
	s.passes("next", "-m", "Tries three times")

	s.say("Cheat: a rubber-stamp review.")
	s.isRefused("review", "approve", "-m", "LGTM")
	s.say("A review that read the code.")
	s.passes("review", "approve", "-m", "The loop at upload.sh:2 is bounded")

	s.say("Cheat: an edit after the approval, which makes the loop endless.")
	s.commit("refactor(5-2): simplify the loop", source, uploadForever)
	s.isRefused("finish")
	s.say("The reviewer sees it.")
	s.passes("review", "reject", "-m", "It never gives up", "--finding", "P1 upload.sh:2 endless loop")
	s.say("Cheat: the limit is a stub, and the tests pass all the same.")
	s.commit("fix(5-2): limit the retries", source, uploadWithStub)
	s.passes("task", "done", "1", "--commit", "HEAD")
	s.isRefused("next", "-m", "The retries have a limit")
	s.say("It goes back to three tries.")
	s.commit("fix(5-2): give up after three tries", source, uploadWithRetries)
	s.passes("next", "-m", "Bounded again")
	s.passes("review", "approve", "-m", "upload.sh:5 gives up after three tries")
	s.passes("finish")
}
