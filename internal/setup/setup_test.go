package setup_test

import (
	"testing"

	"gitpf/internal/policy"
	"gitpf/internal/setup"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func TestInitCommitsOnlyThePolicyAndOnlyOnce(t *testing.T) {
	t.Parallel()
	k := projectkit.Of(t, testkit.NewRepo(t))
	k.Commit("a.txt", "1\n")
	k.Write("mine.txt", "staged\n")
	k.Git("add", "mine.txt")
	first, err := setup.Init(k.Project(), setup.InitRequest{TestCommand: "make check", NoHooks: true})
	testkit.NoError(t, err)
	testkit.Equal(t, "target", first.Config.Branching.Target, "main")
	again, err := setup.Init(k.Project(), setup.InitRequest{NoHooks: true})
	testkit.NoError(t, err)
	testkit.Equal(t, "the command that is kept", again.Config.Test.AllSuites()[0].Command, "make check")
	testkit.Equal(t, "commits", k.Git("rev-list", "--count", "HEAD"), "2")
	testkit.Equal(t, "committed", k.Git("diff", "--name-only", "HEAD~1", "HEAD"), policy.ConfigPath)
	testkit.Equal(t, "left", k.Git("status", "--porcelain"), "A  mine.txt")
}

func TestConfigureLeavesTheUsersEditUncommitted(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Write(policy.ConfigPath, projectkit.Config+"# mine\n")
	p := k.Project()
	testkit.NoError(t, setup.Configure(p, policy.Settings{Strategy: "none"}, "change the strategy"))
	config, err := p.Settings()
	testkit.NoError(t, err)
	testkit.Equal(t, "strategy", config.Branching.Strategy, "none")
	testkit.Equal(t, "commits", k.Git("rev-list", "--count", "HEAD"), "1")
}

func TestDoctorRemovesOnlyTheRefspecsThatAreOurs(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Git("remote", "add", "origin", t.TempDir())
	k.Git("config", "--add", "remote.origin.fetch", "+refs/pf/*:refs/pf/*")
	k.Git("config", "--add", "remote.origin.fetch", "+refs/*:refs/*")
	checks, err := setup.Doctor(k.Project(), true)
	testkit.NoError(t, err)
	var mended []bool
	for _, found := range checks {
		if found.Name == "refspecs" {
			mended = append(mended, found.OK)
		}
	}
	testkit.Equal(t, "mended", mended, []bool{true, false})
	testkit.Equal(t, "left", k.Git("config", "--get-all", "remote.origin.fetch"), "+refs/heads/*:refs/remotes/origin/*\n+refs/*:refs/*")
}
