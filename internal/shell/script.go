// Package shell reads a command line for what it would run and write, without running it.
package shell

import (
	"slices"

	"gitpf/internal/tool"
)

// Script is all that a command line may do.
type Script struct {
	// Commands holds every simple command, wherever it stands: in a list, a
	// substitution, a function, the text given to sh -c, or behind a wrapper such as env.
	Commands []Command
	// Writes are the files that redirects and well-known programs change, by absolute
	// path. After a cd that may have failed, a write is listed once for each folder.
	Writes []Write
	// Unread means that some part could do something which the lists do not show.
	Unread bool
	// UnknownWrites means that a well-known program changes files which Writes may not name, as in rm "$x".
	UnknownWrites bool
}

// Command is one program with its arguments. A bare assignment has only Env.
type Command struct {
	// Env holds the variables that are set for it, by a prefix or a wrapper.
	Env  []Variable
	Args []Word
	// Wrapper means that it only starts other commands, which follow it in the list.
	Wrapper bool
}

// Variable is an assignment.
type Variable struct {
	Name  string
	Value Word
}

// Word is an argument after quote removal.
type Word struct {
	Text string
	// Dynamic means that the shell expands it, so that Text is only its known start.
	Dynamic bool
	// glob is the whole word, where file names are all that the shell expands in it.
	glob string
}

// Write is a change of a file.
type Write struct {
	tool.Edit
	// Redirect means that the shell itself writes, and not a program that it starts.
	Redirect bool
}

// Edits lists a call's own edits, then those of its script. Codex applies a patch that is handed to its shell.
func (s Script) Edits(call tool.Call) []tool.Edit {
	edits := slices.Clone(call.Edits)
	for _, write := range s.Writes {
		edits = append(edits, write.Edit)
	}
	return edits
}
