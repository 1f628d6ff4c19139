package agents

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"gitpf/branching"
	"gitpf/internal/sessions"
	"gitpf/internal/shell"
	"gitpf/internal/text"
)

const (
	setupScript  = ".pf/hooks/setup-env"
	setupTimeout = 10 * time.Second
	portFile     = ".cyclist-port"
)

// environment lists the variables for a session's commands. It returns what it has, also on an error.
func (h *hook) environment(ctx context.Context) ([]string, error) {
	root := h.project.Repo.Root
	env := []string{"PROJECT_ROOT=" + root}
	if h.Session != "" {
		env = append(env, "SESSION_ID="+h.Session, sessions.HostVariable+"="+h.Session)
	}
	ports, portsErr := branching.PortsOf(h.project.Repo)
	if portsErr == nil {
		env = append(env, ports.Env()...)
	}
	telemetry, telemetryErr := telemetryEnv(root)
	env = append(env, telemetry...)
	own, setupErr := runSetupScript(ctx, root, env)
	return append(env, own...), errors.Join(portsErr, telemetryErr, setupErr)
}

// telemetryEnv points the host at the viewer that left its port in the project.
func telemetryEnv(root string) ([]string, error) {
	data, err := text.ReadFile(filepath.Join(root, portFile), 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(strings.TrimSpace(text.Decode(data)), 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("%s holds %.20q, which is no port number", portFile, data)
	}
	return []string{"OTEL_EXPORTER_OTLP_PROTOCOL=http/json", fmt.Sprintf("OTEL_EXPORTER_OTLP_ENDPOINT=http://localhost:%d", port)}, nil
}

// runSetupScript returns the assignments that the project's script prints.
func runSetupScript(ctx context.Context, root string, env []string) ([]string, error) {
	path := filepath.Join(root, setupScript)
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil //nolint:nilerr // Most projects have none.
	}
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", path)
	if info.Mode()&0o100 != 0 {
		// The shell honours a #! line, and does without one.
		cmd = exec.CommandContext(ctx, "sh", "-c", `exec "$0"`, path)
	}
	cmd.Dir, cmd.Env, cmd.WaitDelay = root, append(os.Environ(), env...), time.Second
	output, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, fmt.Errorf("%s failed: %w", setupScript, errors.Join(err, ctx.Err()))
	}
	var assignments []string
	for line := range strings.Lines(string(output)) {
		if assignment, ok := readAssignment(strings.TrimSpace(line), root); ok {
			assignments = append(assignments, assignment)
		}
	}
	return assignments, nil
}

// readAssignment takes NAME=value as it stands, and an export line as the shell would unquote it.
func readAssignment(line, dir string) (string, bool) {
	if !strings.HasPrefix(line, "export ") {
		name, _, found := strings.Cut(line, "=")
		return line, found && syntax.ValidName(name)
	}
	for _, command := range shell.Read(line, dir).Commands {
		if len(command.Env) == 1 && !command.Env[0].Value.Dynamic {
			return command.Env[0].Name + "=" + command.Env[0].Value.Text, true
		}
	}
	return "", false
}
