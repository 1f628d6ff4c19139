//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// The suite's tests wait for five seconds in all, so it takes as long on any machine.
const (
	suiteModules  = 25
	testsInModule = 4
	secondsInTest = 0.05
)

// measureProof holds the proof of a small change against one plain run of the suite.
func (l *lab) measureProof() {
	r := l.newRepo("suite")
	r.write("pytest.ini", "[pytest]\npythonpath = .\ntestpaths = tests\n")
	r.write(".gitignore", "__pycache__/\n.pytest_cache/\n")
	for module := range suiteModules {
		r.write(feeCode(module, 0))
		r.write(feeTests(module, 0))
	}
	r.commitAll("add the fees")
	r.pf("init", "--test", "pytest", "--no-hooks").run()

	limit := 1000
	change := func(file func(module, limit int) (name, text string)) {
		r.write(file(3, limit))
		r.write(file(17, limit))
	}
	editFurther := func() {
		limit++
		change(feeTests)
		change(feeCode)
	}
	forget := func() { must(os.RemoveAll(filepath.Join(l.dir, "cache", "git-pf"))) }
	row := func(name string, ours call, target float64) comparison {
		return comparison{name: name, ours: ours, floor: call{in: r, args: []string{"pytest"}}, floorName: "pytest", target: target, rounds: 3}
	}

	r.git("switch", "-q", "-c", "limits").run()
	editFurther()
	r.commitAll("feat: limit two fees")
	// A proof without its probes would be too cheap.
	check := r.pf("check", "--json").saying(`"lines":{"changed":4,"run":4}`)
	keep := sync.OnceFunc(func() { check.run() })
	l.compare("proof",
		row("check, nothing kept", check.after(forget), 3),
		row("check, after a further edit", check.after(func() { keep(); editFurther() }), 1.6),
		row("check, nothing changed", check.after(keep), 0.2))

	r.git("switch", "-q", "--discard-changes", "main").run()
	r.pf("start", "5-2", "Limit two fees", "--points", "3").run()
	change(feeTests)
	r.commitAll("test(5-2): limit two fees")
	backToRed := r.snapshot()
	red := row("next, red, nothing kept", r.pf("next", "-m", "No fee has a limit").saying("2 failed").after(func() { backToRed(); forget() }), 0.5)
	// The story's tests fail, as they should.
	red.floor = red.floor.refusing()
	l.compare("proof", red)
}

// feeCode is a module of one function, which has an upper limit unless that is 0.
func feeCode(module, limit int) (name, text string) {
	text = "def fee(amount):\n"
	if limit > 0 {
		text += fmt.Sprintf("    if amount > %[1]d:\n        return %[1]d * 2\n", limit)
	}
	return fmt.Sprintf("shop/fee%d.py", module), text + "    return amount * 2\n"
}

func feeTests(module, limit int) (name, text string) {
	var body strings.Builder
	fmt.Fprintf(&body, "import time\n\nfrom shop.fee%d import fee\n", module)
	test := func(name string, amount, fee int) {
		fmt.Fprintf(&body, "\n\ndef test_%s():\n    time.sleep(%v)\n    assert fee(%d) == %d\n", name, secondsInTest, amount, fee)
	}
	for amount := 1; amount <= testsInModule; amount++ {
		test(fmt.Sprint("fee_of_", amount), amount, amount*2)
	}
	if limit > 0 {
		test("limit", limit+1, limit*2)
	}
	return fmt.Sprintf("tests/test_fee%d.py", module), body.String()
}
