package gitstate

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// objectReader keeps one git cat-file running, so that a read costs no process.
type objectReader struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	stdout   *pipe
	answers  *bufio.Reader
	stderr   bytes.Buffer
}

// pipe lets answers gather while many are due. Git flushes at each blob, and to wake for each costs more than to read it.
type pipe struct {
	io.ReadCloser
	due int
}

func (p *pipe) Read(buffer []byte) (int, error) {
	const many, little = 100, 4096
	n, err := p.ReadCloser.Read(buffer)
	if p.due > many && n < little {
		time.Sleep(time.Millisecond / 2)
	}
	return n, err
}

type object struct {
	id   OID
	kind string
	size int64
	data []byte
}

// startReader does nothing if the reader runs.
func (r *Repo) startReader() (err error) {
	if r.objects == nil {
		r.objects, err = r.newReader()
	}
	return err
}

func (r *Repo) newReader() (reader *objectReader, err error) {
	// Git answers nothing until it is told to flush, so any number of requests can be written first.
	reader = &objectReader{cmd: r.command(call{args: []string{"cat-file", "--batch-command", "--buffer", "-z"}})}
	reader.cmd.Stderr = &reader.stderr
	if reader.requests, err = reader.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := reader.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	reader.stdout = &pipe{ReadCloser: answers}
	reader.answers = bufio.NewReaderSize(reader.stdout, 64<<10)
	if err := reader.cmd.Start(); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return reader, nil
}

func (o *objectReader) close() {
	_ = o.requests.Close()
	_ = o.cmd.Wait() // Any failure was reported by the read that met it.
}

// abort ends the process, whatever it has yet to say.
func (o *objectReader) abort() {
	// Closing the pipe also ends a git that a wrapper program started.
	_ = o.stdout.Close()
	_ = o.cmd.Process.Kill() // It may have ended by now.
	o.close()
}

// ask reads what an object is, and its content if wanted says so. wanted may be nil.
func (r *Repo) ask(name string, wanted func(object) bool) (object, error) {
	if strings.ContainsAny(name, "\x00\n") {
		return object{}, fmt.Errorf("%q: %w", name, ErrNotFound)
	}
	r.reading.Lock()
	defer r.reading.Unlock()
	if found, kept := r.blobs.byID[OID(name)]; kept && wanted != nil && wanted(found) {
		found.data = bytes.Clone(found.data)
		return found, nil
	}
	if err := r.startReader(); err != nil {
		return object{}, err
	}
	reader, verb := r.objects, "contents"
	if wanted == nil {
		verb = "info"
	}
	var found object
	err := reader.request(verb, name)
	if err == nil {
		found, err = reader.header()
	}
	if err == nil && found.id != "" && wanted != nil {
		if wanted(found) {
			found.data, err = reader.content(found.size)
		} else {
			err = r.passOver(found.size)
		}
	}
	if err != nil {
		r.stopReader()
		// Git ends on an object whose file begins well and is cut short.
		if said := reader.stderr.String(); strings.Contains(said, "corrupt") || strings.Contains(said, "unable to stream") {
			return object{}, fmt.Errorf("%s is corrupt, and so %w", name, ErrNotFound)
		}
		return object{}, &CommandError{Command: "cat-file", ExitCode: reader.cmd.ProcessState.ExitCode(), Stderr: name + ": " + reader.stderr.String()}
	}
	if found.id == "" {
		return object{}, fmt.Errorf("%s: %w", name, ErrNotFound)
	}
	if found.kind == "blob" && found.id == OID(name) && found.data != nil {
		r.blobs.keep(found)
	}
	return found, nil
}

// keptBlobs holds the first files that were read by id. A gate reads each changed file for its side, its probes and the rules.
type keptBlobs struct {
	byID map[OID]object
	size int64
}

func (k *keptBlobs) keep(blob object) {
	const room = 4 << 20
	if k.size+blob.size > room {
		return
	}
	if k.byID == nil {
		k.byID = map[OID]object{}
	}
	blob.data = bytes.Clone(blob.data)
	k.byID[blob.id], k.size = blob, k.size+blob.size
}

// askAll reads objects in one exchange, up to the first that is not wanted or cannot be read. One that is missing has no id.
func (r *Repo) askAll(names []string, wanted func(object) bool) (objects []object) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if len(names) == 0 || r.startReader() != nil {
		return nil
	}
	err := r.objects.request("contents", names...)
	for err == nil && len(objects) < len(names) {
		var found object
		r.objects.stdout.due = len(names) - len(objects)
		if found, err = r.objects.header(); err != nil || !wanted(found) {
			break
		}
		if found.id != "" {
			found.data, err = r.objects.content(found.size)
		}
		if err == nil {
			objects = append(objects, found)
		}
	}
	if len(objects) < len(names) {
		r.objects.abort()
		r.objects = nil
	}
	return objects
}

func (o *objectReader) request(verb string, names ...string) error {
	var requests strings.Builder
	for _, name := range names {
		requests.WriteString(verb + " " + name + "\x00")
	}
	_, err := io.WriteString(o.requests, requests.String()+"flush\x00")
	return err
}

// header reads what the next object is. One that is missing has no id.
func (o *objectReader) header() (object, error) {
	header, err := o.answers.ReadString('\n')
	parts := strings.Fields(header)
	if err != nil || len(parts) != 3 || strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		return object{}, err
	}
	size, err := strconv.ParseInt(parts[2], 10, 64)
	return object{id: OID(parts[0]), kind: parts[1], size: size}, err
}

func (o *objectReader) content(size int64) ([]byte, error) {
	data := make([]byte, size+1)
	_, err := io.ReadFull(o.answers, data)
	return data[:size], err
}

// passOver drops content that is on its way. A new process costs less than reading a large object to its end.
func (r *Repo) passOver(size int64) error {
	const worthReading = 256 << 10
	if size <= worthReading {
		_, err := r.objects.answers.Discard(int(size) + 1)
		return err
	}
	r.objects.abort()
	r.objects = nil
	return nil
}

// contents reads an object of the given kind, unless it is over limit bytes.
func (r *Repo) contents(name, kind string, limit int64) (object, error) {
	found, err := r.ask(name, func(found object) bool { return found.kind == kind && found.size <= limit })
	switch {
	case err != nil:
		return object{}, err
	case found.kind != kind:
		return object{}, fmt.Errorf("%s is a %s, and a %s was %w", name, found.kind, kind, ErrNotFound)
	case found.size > limit:
		return object{}, fmt.Errorf("%s is %w: %d bytes, over the limit of %d", name, ErrTooLarge, found.size, limit)
	}
	return found, nil
}

// Resolve returns the id that a revision, ref or "commit:path" names, or ErrNotFound.
func (r *Repo) Resolve(name string) (OID, error) {
	info, err := r.ask(name, nil)
	return info.id, err
}

// Blob reads a file by id or as "commit:path". Over limit bytes it gives ErrTooLarge.
func (r *Repo) Blob(name string, limit int64) ([]byte, error) {
	blob, err := r.contents(name, "blob", limit)
	return blob.data, err
}

// File is an entry of a tree.
type File struct {
	Path string
	Mode string
	ID   OID
}

// Files lists a commit's or tree's files, all of them or those under the given folders.
func (r *Repo) Files(tree OID, under ...string) ([]File, error) {
	out, err := r.read(append([]string{"ls-tree", "-r", "-z", "--full-tree", string(tree), "--"}, under...)...)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, entry := range fields(out) {
		meta, path, _ := strings.Cut(entry, "\t")
		parts := strings.Fields(meta)
		files = append(files, File{Path: path, Mode: parts[0], ID: OID(parts[2])})
	}
	return files, nil
}
