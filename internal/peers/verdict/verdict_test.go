package verdict

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func fenced(fields string) string {
	return "```pan-verdict\n{\"contract\":\"1.0\",\"agent\":\"pan-reviewer\"," + fields + "}\n```\n"
}

const (
	heading  = "## Reviewer Assessment\n"
	approved = heading + "**Verdict:** APPROVED\n"
	passed   = "GATE_RESULT:\n  status: pass\n"
)

// expect reads a text as it is and as Windows would save it.
func expect(t *testing.T, table map[string]string, read func(string) string) {
	t.Helper()
	for text, want := range table {
		for _, variant := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := read(variant); !strings.Contains(got, want) {
				t.Errorf("%q\n got %s\nwant %s", variant, got, want)
			}
		}
	}
}

func TestReadReview(t *testing.T) {
	pass := fenced(`"outcome":"pass"`)
	expect(t, map[string]string{
		pass: "=approved []",
		pass + fenced(`"outcome":"fail","findings":[{"severity":"high","where":"a.go:4-6","summary":"Nil\nmap"},{"severity":"odd","summary":"Hm"}]`): "=rejected [P1 a.go:4 Nil map (a.go:4-6) P3 Hm]",
		strings.ReplaceAll(pass, "```", "  ~~~~"):          "=approved",
		fenced(`"outcome":"needs_human"`):                  "= []",
		pass + fenced(`"outcome":`):                        "r:4: the last pan-verdict block cannot be read",
		pass + "```pan-verdict\n{":                         "r:4: the last pan-verdict block is not closed",
		pass + "```go\n" + pass:                            "outside any other code block",
		pass + "> ```pan-verdict\n":                        "must start a line",
		pass + fenced(`"outcome":"fine"`):                  `outcome is "fine"`,
		strings.Replace(pass, "1.0", "10.0", 1):            "only 1.x",
		fenced(`"outcome":"pass","verdict":"NEEDS_FIXES"`): "but its verdict",
		"Looks good": "has neither",

		fenced(`"outcome":"pass","findings":[{"severity":"P0","summary":"Leak"},{"severity":"[HIGH]","summary":"Race"}]`): "[P0 Leak P1 Race]",
		approved + "- [P1] Race\n\n| Severity | Issue |\n|--|--|\n| P0 | Leak |\n":                                        "[P1 Race P0 Leak]",
		heading + "**Verdict:** APPROVED, provided that the leak is mended\n":                                             "not plainly",

		approved + "## Reviewer Assessment (round 2)\n**Verdict: REQUEST CHANGES**\n": "=rejected",
		heading + "- **Decision**: ✅ Approved.\n":                                     "=approved",
		approved + heading + "Soon.\n":                                                "r:3: the last Reviewer Assessment has no line",
		heading + "**Verdict:** NOT APPROVED\n":                                       "=rejected",
		heading + "**Verdict:** [APPROVED | REJECTED]\n":                              "not plainly",
		heading + "**Verdict:** APPROVED once the leak is mended\n":                   "not plainly",
		approved + "## Second look\n**Verdict (round 2):** REJECTED\n":                "r:4: this verdict contradicts",
		"```\n" + approved + "```\n":                                                  "inside a code block",
		approved + "| Severity | Issue | Location | Fix |\n|--|--|--|--|\n| `[HIGH] [TEST]` | Slow | `a.go:1` | Fixed: cached |\n" +
			"| [MEDIUM] | a \\| b | `b.go:2` | Split it |\n| Critical | 0 | | |\n": "[P2 b.go:2 a | b]",
		approved + "1. **[SEC] [CRITICAL-1]** Closed channel is written at c.go:9\n- [HIGH] none\n- [HIGH] leak → RESOLVED\n" +
			"- [HIGH] NOT FIXED: race\nNo [HIGH] is left.\n## Dev Assessment\n- [HIGH] theirs\n": "[P0 c.go:9 Closed channel is written at c.go:9 P1 NOT FIXED: race]",
	}, func(text string) string {
		review, err := ReadReview("r", text)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintf("=%s %v", review.Verdict, review.Findings)
	})
}

func TestReadGateResult(t *testing.T) {
	expect(t, map[string]string{
		"Done.\n```yaml\n" + passed + "```\nBye: now: then":                "=true",
		passed + "\n  GATE_RESULT\n":                                       "r:4:",
		passed + "text\n   GATE_RESULT:\n\n     status: \"FAIL\"\n":        "=false",
		"GATE_RESULT: {status: pass}":                                      "=true",
		passed + "GATE_RESULT:\n  gate: x\n":                               "r:3: the status",
		passed + "Finally, **GATE_RESULT**: fail\n":                        "r:3:",
		passed + "  status: fail\n":                                        `"pass, fail"`,
		"GATE_RESULT:\n  status: pass | fail\n":                            "not pass or fail",
		passed + "  message: \"cut":                                        "r:3: the last GATE_RESULT cannot be read",
		passed + "  checks:\n    - name: suite\n      status: fail\n":      `the check "suite" failed`,
		"GATE_RESULT:\n  checks:\n    - name: suite\n      status: pass\n": "not pass or fail",
		"status: pass": "has no GATE_RESULT",
	}, func(text string) string {
		result, err := ReadGateResult("r", text)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint("=", result.Passed)
	})
}

func TestACutOffFailureNeverPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cut := func(text string, least int) string { return text[:rapid.IntRange(least, len(text)).Draw(t, "length")] }
		between := rapid.SampledFrom([]string{"", "\n", "```\n", "~~~go\n", "# Title\n", "- "}).Draw(t, "between")
		if review, _ := ReadReview("r", fenced(`"outcome":"pass"`)+between+cut(fenced(`"outcome":"fail"`), len("```pan-verdict"))); review.Verdict == "approved" {
			t.Error("the earlier block counted")
		}
		if result, _ := ReadGateResult("r", passed+between+cut("GATE_RESULT:\n  status: fail\n", len("GATE_RESULT"))); result.Passed {
			t.Error("the earlier result counted")
		}
	})
}

func TestASeverityWithAFullStopKeepsItsPriority(t *testing.T) {
	if got := newFinding("High.", "a.go:3", "loses data").Priority; got != "P1" {
		t.Errorf("the priority is %s", got)
	}
}
