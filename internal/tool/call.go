// Package tool describes one call of an agent's tool, in words that no host owns.
package tool

// Name is one of the tools below, or else the host's own name for a tool.
type Name string

// The tools whose input git pf can read. Write stands for every way to change a file.
const (
	Bash     Name = "Bash"
	Write    Name = "Write"
	Read     Name = "Read"
	WebFetch Name = "WebFetch"
)

// Call is what an agent wants a tool to do.
type Call struct {
	Tool Name
	// ID is the host's, and the same before and after the call. Some hosts give none.
	ID string
	// Dir is the absolute folder from which relative paths and commands start.
	Dir string

	Command string
	Edits   []Edit
	// Paths are the files to read.
	Paths []string
	URLs  []string
	// Unsandboxed means that the host would run the call outside its sandbox, if it is allowed.
	Unsandboxed bool `json:",omitempty"`
	// Unread means that the input was not of the shape that the tool is known to take.
	Unread bool
}

// Edit is a change of one file. With none of Content, Replacements and Removes, its result is unknown.
type Edit struct {
	Path string
	// Content is the whole file afterwards, or with Appends its new end.
	Content      *string
	Appends      bool
	Replacements []Replacement
	// Removes also stands for a move away from Path, which may be a folder.
	Removes bool
}

// Replacement swaps one piece of a file's text for another.
type Replacement struct {
	Old, New string
	All      bool
}

// Rule names a tool and a scope: a command pattern, a path glob or a host name.
type Rule struct {
	// Tool is `Bash`, `Write` for every way to edit a file, `Read`, `WebFetch`, or the host's name for another tool.
	Tool  Name   `json:"tool"`
	Scope string `json:"scope"`
}

func (r Rule) String() string { return string(r.Tool) + "(" + r.Scope + ")" }
