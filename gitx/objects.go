package gitx

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// ErrMissing means that an object is not in the repository. It is never fetched.
var ErrMissing = errors.New("object not found")

// An Object describes a git object. The zero Object is one that does not exist.
type Object struct {
	ID   string
	Type string
	Size int64
}

// Stat describes the objects that the names resolve to, in order. A name is
// anything that git can resolve, such as an id, a ref or "HEAD:file".
func (r *Repo) Stat(ctx context.Context, names ...string) ([]Object, error) {
	found := make([]Object, len(names))
	err := r.ask(ctx, "info", names, func(i int, o Object, _ []byte) error {
		found[i] = o
		return nil
	})
	return found, err
}

// Read returns the content of an object, or [ErrMissing].
func (r *Repo) Read(ctx context.Context, name string) (content []byte, err error) {
	err = r.ReadEach(ctx, []string{name}, func(_ int, data []byte) error {
		content = data
		return nil
	})
	return content, err
}

// ReadEach calls visit with the content of each object in turn, and fails with
// [ErrMissing] on one that does not exist. Visit may keep the content, but may
// not read objects itself.
func (r *Repo) ReadEach(ctx context.Context, names []string, visit func(i int, data []byte) error) error {
	return r.ask(ctx, "contents", names, func(i int, o Object, data []byte) error {
		if o.ID == "" {
			return fmt.Errorf("%s: %w", names[i], ErrMissing)
		}
		return visit(i, data)
	})
}

// Commit returns the id of the commit that rev names, or "" if there is none.
func (r *Repo) Commit(ctx context.Context, rev string) (string, error) {
	found, err := r.Stat(ctx, rev)
	if err == nil && found[0].Type == "tag" {
		// Peeled by id: a suffix would become part of a name like ":/text".
		found, err = r.Stat(ctx, found[0].ID+"^{commit}")
	}
	if err != nil || found[0].Type != "commit" {
		return "", err
	}
	return found[0].ID, nil
}

// ask puts one question for each name to the object reader.
func (r *Repo) ask(ctx context.Context, verb string, names []string, visit func(int, Object, []byte) error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for next := 0; next < len(names); {
		if r.objects == nil {
			reader, err := startReader(r.dir(), r.env)
			if err != nil {
				return err
			}
			r.objects = reader
		}
		answered, err := r.objects.exchange(ctx, verb, names[next:], func(i int, o Object, data []byte) error {
			return visit(next+i, o, data)
		})
		if err == nil {
			return nil
		}
		stderr := r.stopReader()
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !errors.Is(err, errReaderDied):
			return err
		case !diedOfMissingName(stderr):
			return failure([]string{"cat-file"}, stderr, err)
		}
		next += answered
		if err := visit(next, Object{}, nil); err != nil {
			return err
		}
		next++
	}
	return nil
}

// diedOfMissingName recognises the names on which cat-file dies rather than
// answer "missing": an object that a partial clone lacks, and @{…} forms.
func diedOfMissingName(stderr string) bool {
	for _, sign := range []string{"promisor remote", "log for ", "upstream", "no such branch", "does not point to a branch", "push destination"} {
		if strings.Contains(stderr, sign) {
			return true
		}
	}
	return false
}

var errReaderDied = errors.New("git stopped answering")

// An objectReader is a running "git cat-file". One serves a whole operation.
type objectReader struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

func startReader(dir string, env []string) (*objectReader, error) {
	call := Call{Args: []string{"cat-file", "--batch-command", "--buffer"}}
	o := &objectReader{cmd: command(context.Background(), dir, env, call)}
	o.cmd.Stderr = &o.stderr
	var err error
	if o.in, err = o.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := o.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	o.out = bufio.NewReaderSize(out, 64<<10)
	if err := o.cmd.Start(); err != nil {
		return nil, failure(call.Args, "", err)
	}
	return o, nil
}

// stopReader ends the reader, if one runs, and returns what it complained of.
func (r *Repo) stopReader() string {
	o := r.objects
	r.objects = nil
	return o.stop()
}

func (o *objectReader) stop() string {
	if o == nil {
		return ""
	}
	_ = o.cmd.Process.Kill() // it only reads, and may be blocked on an answer that nobody wants
	_ = o.cmd.Wait()
	return o.stderr.String()
}

// smallestPipe is how many bytes an empty pipe takes without blocking, on any system.
const smallestPipe = 512

// exchange writes all the questions while it reads the answers, so that many
// objects cost no round trip each. It returns how many were answered.
func (o *objectReader) exchange(ctx context.Context, verb string, names []string, visit func(int, Object, []byte) error) (int, error) {
	var questions bytes.Buffer
	for _, name := range names {
		if name == "" || strings.ContainsAny(name, "\r\n\x00") {
			name = "-" // cannot be asked, and names nothing
		}
		questions.WriteString(verb + " " + name + "\n")
	}
	questions.WriteString("flush\n")                        // one write for many answers, where git would make one each
	send := func() { _, _ = o.in.Write(questions.Bytes()) } // a failure shows as the end of the answers
	if questions.Len() <= smallestPipe {
		send() // all earlier questions were answered, so there is room, and no thread need wake
	} else {
		go send()
	}
	defer context.AfterFunc(ctx, func() { _ = o.cmd.Process.Kill() })()

	for i := range names {
		header, err := o.out.ReadString('\n')
		if err != nil {
			return i, errReaderDied
		}
		object := parseHeader(header)
		var data []byte
		if verb == "contents" && object.ID != "" {
			data = make([]byte, object.Size+1) // and the closing line break
			if _, err := io.ReadFull(o.out, data); err != nil {
				return i, errReaderDied
			}
			data = data[:object.Size]
		}
		if err := visit(i, object, data); err != nil {
			return i, err
		}
	}
	return len(names), context.Cause(ctx)
}

func parseHeader(line string) Object {
	fields := strings.Fields(line)
	if len(fields) != 3 || !isID(fields[0]) {
		return Object{}
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil || size < 0 {
		return Object{}
	}
	return Object{ID: fields[0], Type: fields[1], Size: size}
}

func isID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// orNone turns git's all-zero id or mode, which means "none", into "".
func orNone(s string) string {
	if strings.Trim(s, "0") == "" {
		return ""
	}
	return s
}
