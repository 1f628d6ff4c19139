package policy

import "time"

// Server says how the project is served for a person to look at. Command is "" where it is not.
type Server struct {
	Command string
	// Timeout is how long it may take to answer.
	Timeout time.Duration
}

func readServer(f field) Server {
	server := Server{Command: f.get("command").asText(), Timeout: readTimeout(f.get("timeout"))}
	if server.Command == noCommand {
		server.Command = ""
	}
	return server
}

// WithServer sets the server's command in a config that says nothing of one, and reports whether it did.
func WithServer(old []byte, command string) ([]byte, bool) {
	if command == "" || open(ConfigPath, old).setting("server", "command").asText() != "" {
		return old, false
	}
	data, err := UpdateConfig(old, Settings{More: []Setting{{"server", "command", command}}})
	if err != nil {
		return old, false
	}
	return data, true
}
