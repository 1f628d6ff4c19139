package branching

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"gitpf/gitstate"
)

// Past this number, UI ports would run into API ports.
const maxWorktrees = 1400

// Ports are a work tree's own, so that several can run their servers at once.
type Ports struct {
	// Worktree is 0 for the main work tree.
	Worktree  int `json:"worktree"`
	API       int `json:"api"`
	WebSocket int `json:"websocket"`
	UI        int `json:"ui"`
}

// PortsOf returns a work tree's ports. A linked one takes the lowest free number
// when it is first asked, which needs the lock, and keeps it until it is removed.
func PortsOf(repo *gitstate.Repo) (Ports, error) {
	n, err := worktreeNumber(repo)
	return Ports{Worktree: n, API: 8080 + 2*n, WebSocket: 8081 + 2*n, UI: 5173 + 2*n}, err
}

// Env gives the ports as environment variables.
func (p Ports) Env() []string {
	return []string{
		"PF_WORKTREE=" + strconv.Itoa(p.Worktree), "API_PORT=" + strconv.Itoa(p.API),
		"WS_PORT=" + strconv.Itoa(p.WebSocket), "UI_PORT=" + strconv.Itoa(p.UI),
	}
}

func worktreeNumber(repo *gitstate.Repo) (int, error) {
	path := repo.WorktreePath("number")
	if n := readNumber(path); n > 0 || repo.GitDir == repo.CommonDir {
		return n, nil
	}
	unlock, err := repo.Lock(time.Minute)
	if err != nil {
		return 0, err
	}
	defer unlock()
	if n := readNumber(path); n > 0 {
		return n, nil
	}
	others, err := fs.Glob(os.DirFS(repo.CommonDir), "worktrees/*/pf/number")
	if err != nil {
		return 0, err
	}
	taken := map[int]bool{}
	for _, other := range others {
		taken[readNumber(filepath.Join(repo.CommonDir, other))] = true
	}
	for n := 1; n <= maxWorktrees; n++ {
		if !taken[n] {
			return n, gitstate.WriteLocal(path, []byte(strconv.Itoa(n)))
		}
	}
	return 0, errors.New("every work tree number is taken")
}

func readNumber(path string) int {
	data, _ := os.ReadFile(path)
	n, _ := strconv.Atoi(string(data))
	return n
}
