package branching_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

// wanderingLine makes commits that add, edit, delete and restore a few files.
func wanderingLine(t *testing.T, repo testkit.Repo, count int) []gitstate.Step {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		name := fmt.Sprintf("f%d.txt", random.IntN(3))
		if content := random.IntN(4); content == 0 {
			repo.Git("rm", "-q", "--ignore-unmatch", name)
		} else {
			repo.Write(name, fmt.Sprintln(name, content))
			repo.Git("add", name)
		}
		repo.Git("commit", "-q", "--allow-empty", "-m", "edit")
	}
	line, err := repo.Open().Line(repo.ID("HEAD"))
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func digestOf(steps []gitstate.Step) (branching.Digest, []gitstate.FileChange) {
	var net branching.Net
	for _, step := range steps {
		net.Add(step.Files)
	}
	return net.Digest(), net.Files()
}

func TestSearchFindsEveryRunThatAddsUpToTheApproval(t *testing.T) {
	repo := testkit.NewRepo(t)
	line, opened := wanderingLine(t, repo, 30), repo.Open()
	scale := branching.NewScale(opened)
	for from := range line {
		for to := from + 1; to <= len(line); to++ {
			digest, files := digestOf(line[from:to])
			weight, err := scale.Weigh(files)
			if err != nil {
				t.Fatal(err)
			} else if len(files) == 0 {
				continue
			}
			// Its base is unknown here, so only the digest can match.
			approved := &branching.Approved{Change: branching.Change{From: "refs/absent"}, Digest: digest, Weight: weight}
			search := branching.Finder{
				Repo: opened, Scale: scale, Known: branching.NewPathSet(slices.Values([]string{digest.Paths})),
				ByPaths:  func(string) []*branching.Approved { return []*branching.Approved{approved} },
				ByCommit: func(gitstate.Commit) []*branching.Approved { return nil },
			}.In(line)
			for start := range line {
				want := 0
				for end := start + 1; end <= len(line); end++ {
					if sum, _ := digestOf(line[start:end]); sum == digest && len(line[end-1].Files) > 0 {
						want = end - start
					}
				}
				if _, got, err := search.Prefix(start, len(line)); got != want || err != nil {
					t.Fatalf("commits %d to %d are approved: from %d, found %d commits, %v; want %d", from, to, start, got, err, want)
				}
			}
		}
	}
}
