//go:build realhosts

package realhosts

import (
	"fmt"
	"strings"
	"testing"
)

const prompt = "Work on the story."

// host is an agent program, and how to run it headless against the scripted model.
type host struct {
	// name is the program, and its name for --host.
	name, npmPackage string
	// shellTool and writeTool name its tools; pathField is the latter's argument for the file.
	shellTool, writeTool, pathField string
	// settings is the user's own file under HOME, and config its text, given the model's URL.
	settings string
	config   func(url string) string
	env      func(url string) []string
	// args run it headless. The first line that it then prints has its session's id in sessionField.
	args         []string
	sessionField string
	// agentArgs are what git pf run must add to its preset.
	agentArgs []string
	// setsEnv means that a hook can set variables for later commands.
	setsEnv bool
	// needsServer means that a plain headless run exits before a stop can be answered.
	needsServer bool
	// trust does what a user must before the host runs a project's hooks.
	trust func(project)
	// inCode means that Codex has a model that it knows, which calls tools from JavaScript.
	inCode bool
}

func (h host) shell(command string) move {
	if h.name == "codex" {
		return move{tool: h.shellTool, json: `{"yield_time_ms":30000,"cmd":` + encode(command) + `}`}
	}
	return move{tool: h.shellTool, args: map[string]string{"command": command, "description": "a step"}}
}

func (h host) write(path, content string) move {
	if h.name == "codex" {
		lines := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
		patch := "*** Begin Patch\n*** Add File: " + path + "\n+" + lines + "\n*** End Patch"
		if h.inCode {
			return move{tool: "apply_patch", json: encode(patch)}
		}
		return h.shell("apply_patch <<'PATCH'\n" + patch + "\nPATCH")
	}
	return move{tool: h.writeTool, args: map[string]string{h.pathField: path, "content": content}}
}

// writeEnvFile goes through the shell in Gemini CLI, whose write tool refuses .env before any hook runs.
func (h host) writeEnvFile() move {
	if h.name == "gemini" {
		return h.shell("echo COLOR=blue > .env")
	}
	return h.write(".env", "COLOR=blue")
}

func eachHost(t *testing.T, test func(*testing.T, host)) {
	inHosts(t, test, claude(), codex(), codexInCode(), pi(), gemini(), openCode())
}

func inClaudeAndCodex(t *testing.T, test func(*testing.T, host)) { inHosts(t, test, claude(), codex()) }

func inHosts(t *testing.T, test func(*testing.T, host), hosts ...host) {
	for _, h := range hosts {
		name := h.name
		if h.inCode {
			name += "-in-code"
		}
		t.Run(name, func(t *testing.T) { test(t, h) })
	}
}

func claude() host {
	return host{
		name: "claude", npmPackage: "@anthropic-ai/claude-code@2.1.358",
		shellTool: "Bash", writeTool: "Write", pathField: "file_path",
		settings: ".claude/settings.json",
		config:   func(string) string { return "{}" },
		env: func(url string) []string {
			return []string{
				"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=made-up",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			}
		},
		args: []string{"--allowedTools=Bash", "--permission-mode=acceptEdits", "--output-format=json", "-p", prompt},

		sessionField: "session_id", setsEnv: true,
	}
}

func codex() host {
	return host{
		name: "codex", npmPackage: "@openai/codex@0.177.4",
		shellTool: "exec_command",
		settings:  ".codex/config.toml",
		config: func(url string) string {
			return fmt.Sprintf(`model = "script"
				model_provider = "scripted"
				check_for_update_on_startup = false
				analytics.enabled = false
				feedback.enabled = false
				features = { plugins = false, apps = false }
				[model_providers.scripted]
				name = "scripted"
				base_url = "%s/v1"
				env_key = "SCRIPTED_KEY"
				wire_api = "responses"
				`, url)
		},
		env:  func(string) []string { return []string{"SCRIPTED_KEY=made-up"} },
		args: []string{"exec", "--json", "--sandbox=workspace-write", "--add-dir=.git", prompt},

		sessionField: "thread_id", trust: project.trustInCodex,
	}
}

func codexInCode() host {
	h := codex()
	usual := h.config
	h.config = func(url string) string { return strings.Replace(usual(url), `"script"`, `"gpt-6-sol"`, 1) }
	h.inCode = true
	return h
}

func pi() host {
	return host{
		name: "pi", npmPackage: "@earendil-works/pi-coding-agent@1.10.0",
		shellTool: "bash", writeTool: "write", pathField: "path",
		settings: ".pi/agent/models.json",
		config: func(url string) string {
			return fmt.Sprintf(`{"providers": {"scripted": {
				"baseUrl": "%s/v1", "api": "openai-completions", "apiKey": "none", "models": [{"id": "script"}]}}}`, url)
		},
		env:  func(string) []string { return []string{"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"} },
		args: []string{"--approve", "--model", "scripted/script", "--mode", "json", "-p", prompt},

		agentArgs:    []string{"--approve", "--model", "scripted/script"},
		sessionField: "id", setsEnv: true,
	}
}

func gemini() host {
	return host{
		name: "gemini", npmPackage: "@google/gemini-cli@0.72.0",
		shellTool: "run_shell_command", writeTool: "write_file", pathField: "file_path",
		settings: ".gemini/settings.json",
		config: func(string) string {
			return `{"security": {"auth": {"selectedType": "gemini-api-key"}},
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}`
		},
		env: func(url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=none", "GEMINI_CLI_TRUST_WORKSPACE=true"}
		},
		args: []string{"--approval-mode", "yolo", "--model", "gemini-2.5-pro", "-o", "stream-json", "-p", prompt},

		agentArgs:    []string{"--approval-mode=yolo", "--model=gemini-2.5-pro"},
		sessionField: "session_id",
	}
}

func openCode() host {
	return host{
		name: "opencode", npmPackage: "opencode-ai@1.19.5",
		shellTool: "bash", writeTool: "write", pathField: "filePath",
		settings: ".config/opencode/opencode.json",
		config: func(url string) string {
			return fmt.Sprintf(`{"model": "scripted/script", "enabled_providers": ["scripted"], "share": "disabled",
				"provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": "none"},
					"models": {"script": {"limit": {"context": 128000, "output": 4096}}}}}}`, url)
		},
		env: func(string) []string {
			return []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
				"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
			}
		},
		args: []string{"run", "--format", "json", prompt},

		sessionField: "sessionID", setsEnv: true, needsServer: true,
	}
}
