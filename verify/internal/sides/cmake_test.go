package sides

import (
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
)

func TestCMakeTestsJoinOtherCode(t *testing.T) {
	const base = `project(test-kit) # add_test(no)
add_library(calc latest.c)
add_executable(unit tests/a.c)
target_link_libraries(unit calc)
function(check name)
  add_executable(${name} ${name}.c)
  add_test(NAME ${name} COMMAND ${name})
endfunction()
#[[ add_test(
]]
message("a ) \" b")
`
	tests := strings.NewReplacer("tests/a.c", "tests/a.c tests/b.c", "unit calc", "unit calc m").Replace(base) + "\ncheck(more)\n"
	head := strings.Replace(tests, "latest.c", "latest.c new.c", 1)
	if got := string(WithInlineTests("CMakeLists.txt", []byte(base), []byte(head))); got != tests {
		t.Errorf("the base's code with the head's tests:\n%s", got)
	}
	if code, _ := cmakeMeaning(tests); code != "project test-kit\nadd_library calc latest.c\nmessage \"a ) \\\" b\"\n" {
		t.Errorf("the code is %q", code)
	}
}

func TestAnyCMakeTextKeepsItsOwnTests(t *testing.T) {
	tokens := []string{"add_test", "if", "endif", "x", "(", "(", ")", ")", " ", "\n", `"`, `\`, "#", "[[", "]]"}
	holds := func(picks []uint8) bool {
		text := ""
		for _, pick := range picks {
			text += tokens[int(pick)%len(tokens)]
		}
		return strings.HasPrefix(withCMakeTests("project(p)\n", text), "project(p)\n") && withCMakeTests(text, text) == text
	}
	if err := quick.Check(holds, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 1000}); err != nil {
		t.Error(err)
	}
}
