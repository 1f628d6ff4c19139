package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this program on PATH under both of its names, where git and its hooks find it.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-pf": main, "pf": main})
}

// TestScript runs testdata/script. A script starts in $WORK/repo, and may use scriptCommands.
func TestScript(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scriptsIn("script"))
}

func scriptsIn(folder string) testscript.Params {
	return testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		Cmds:                scriptCommands(),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			vars, err := isolate(env.WorkDir)
			env.Vars, env.Cd = append(env.Vars, vars...), filepath.Join(env.WorkDir, "repo")
			env.Values[testKey{}] = env.T()
			return err
		},
	}
}

var goCache = sync.OnceValues(exec.Command("go", "env", "GOCACHE").Output)

// isolate makes work/repo and a home beside it, and returns an environment that
// has none of the user's settings. Go's build cache is shared, for speed.
func isolate(work string) ([]string, error) {
	home := filepath.Join(work, "home")
	for _, dir := range []string{home, filepath.Join(work, "repo")} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, err
		}
	}
	cache, err := goCache()
	if err != nil {
		return nil, err
	}
	sample, err := filepath.Abs(sampleDir)
	if err != nil {
		return nil, err
	}
	usersHome, _ := os.UserHomeDir()
	const config = "[user]\nname = Test\nemail = test@example.com\nuseConfigOnly = true\n" +
		"[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n[gc]\nauto = 0\n"
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "SAMPLE=" + sample,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(work), "GIT_EDITOR=true",
		"GOCACHE=" + strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local", "GORACE=atexit_sleep_ms=0",
		"npm_config_update_notifier=false", "RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(usersHome, ".rustup")),
	}, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o666)
}
