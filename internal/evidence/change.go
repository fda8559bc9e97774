// Package evidence is the one door through which examiners and front ends read a
// change. What comes through is pinned to the snapshot's objects, never the
// working tree; it has no ignored file, not even by name; and its secrets are
// redacted.
package evidence

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// ErrNotFound is the answer for any path that cannot be read. An ignored file
// gets it too, so that it cannot be told from one that does not exist.
var ErrNotFound = errors.New("no such file")

// A Change is the evidence for one scope. It is safe for concurrent use.
type Change struct {
	repo     *gitx.Repo
	snapshot *gate.Snapshot
	scope    *gate.Scope
	files    []File
	byPath   map[string]int
	local    bool

	mu     sync.Mutex
	diffs  map[string]*Diff
	cached int // bytes in diffs
	tree   map[string]gitx.Side
}

// New returns the evidence for a scope of a snapshot that this process captured
// or revalidated. It reads nothing yet.
func New(repo *gitx.Repo, snapshot *gate.Snapshot, scope *gate.Scope) *Change {
	c := &Change{repo: repo, snapshot: snapshot, scope: scope, byPath: map[string]int{}, diffs: map[string]*Diff{}}
	for _, f := range scope.Files {
		if snapshot.Rules().Ignores(f.Edit.Path) {
			continue
		}
		// A name that is not UTF-8 comes back from JSON in the first form.
		c.byPath[string([]rune(f.Edit.Path))], c.byPath[f.Edit.Path] = len(c.files), len(c.files)
		c.files = append(c.files, File{
			Path: f.Edit.Path, Old: f.Edit.Old, New: f.Edit.New,
			Added: f.Added, Deleted: f.Deleted, Binary: f.Binary, TooLarge: f.TooLarge, Size: f.Size,
		})
	}
	return c
}

// Local returns the same evidence for use on this machine alone, by the screen
// and the built-in examiner. It is much faster, since it looks for secrets only
// near text that has the shape of one.
func (c *Change) Local() *Change {
	return &Change{
		repo: c.repo, snapshot: c.snapshot, scope: c.scope, files: c.files, byPath: c.byPath,
		local: true, diffs: map[string]*Diff{},
	}
}

// A File is an edit in scope.
type File struct {
	Path           string
	Old, New       gitx.Side
	Added, Deleted int
	// Binary and TooLarge files have no text.
	Binary, TooLarge bool
	// Size is the number of bytes in the larger side.
	Size int64
}

// Status returns "added", "deleted" or "modified".
func (f File) Status() string { return gitx.Edit{Old: f.Old, New: f.New}.Status() }

// Note says what the lines of a diff cannot, such as "binary file", or is "".
func (f File) Note() string {
	var notes []string
	switch {
	case f.TooLarge:
		notes = append(notes, "over 8 MiB, not shown")
	case f.Binary:
		notes = append(notes, "binary file")
	case f.Old.IsSubmodule() || f.New.IsSubmodule():
		notes = append(notes, "submodule")
	case f.Old.IsSymlink() || f.New.IsSymlink():
		notes = append(notes, "symbolic link")
	case f.Size == 0:
		notes = append(notes, "empty file")
	}
	if f.Status() == "modified" && f.Old.Mode != f.New.Mode {
		notes = append(notes, "mode "+f.Old.Mode+" → "+f.New.Mode)
	}
	return strings.Join(notes, ", ")
}

// Files returns the edits in scope, in path order. The slice is shared.
func (c *Change) Files() []File { return c.files }

// File returns the edit in scope that has the path.
func (c *Change) File(path string) (File, bool) {
	i, ok := c.byPath[path]
	if !ok {
		return File{}, false
	}
	return c.files[i], true
}

// Policy returns the policy that the change is checked under.
func (c *Change) Policy() gate.Policy { return c.snapshot.Rules().Policy }

// Tier returns the size of the scope.
func (c *Change) Tier() gate.Tier { return c.scope.Tier }

// Context returns the team's description of the project.
func (c *Change) Context() string { return c.redact(c.snapshot.Rules().Context)[0] }

// A Diff is the text of one edit. It is shared, and must not be changed.
type Diff struct {
	File
	// OldText and NewText have the same lines as the blobs, with a name such as
	// REDACTED_1 for each secret. They are empty for a file that has no text.
	OldText, NewText string
	// OldChanged and NewChanged number the deleted and the added lines, from 1.
	OldChanged, NewChanged []int

	script *diff.Script
}

// Hunks returns the changed lines, with context unchanged lines around them.
func (d *Diff) Hunks(context int) []diff.Hunk { return d.script.Hunks(context) }

// Patch returns the hunks in unified format, after the file's note, if any.
func (d *Diff) Patch() string {
	var out strings.Builder
	if note := d.Note(); note != "" {
		out.WriteString("(" + note + ")\n")
	}
	for _, h := range d.Hunks(3) {
		out.WriteString(h.String())
	}
	return out.String()
}

// cacheSize bounds the text that a Change keeps for a second reader.
const cacheSize = 12 << 20

// Diff returns the text of the edit in scope that has the path.
func (c *Change) Diff(ctx context.Context, path string) (*Diff, error) {
	f, ok := c.File(path)
	if !ok {
		return nil, fmt.Errorf("%s: %w in this change", path, ErrNotFound)
	}
	return c.diffOf(ctx, f)
}

func (c *Change) diffOf(ctx context.Context, f File) (*Diff, error) {
	c.mu.Lock()
	d := c.diffs[f.Path]
	c.mu.Unlock()
	if d != nil {
		return d, nil
	}
	texts := []string{"", ""}
	for i, side := range []gitx.Side{f.Old, f.New} {
		if f.Binary || f.TooLarge {
			break
		}
		var err error
		if texts[i], err = c.text(ctx, side); err != nil {
			return nil, fmt.Errorf("read %s: %w", f.Path, err)
		}
	}
	texts = c.redactEdit(texts[0], texts[1])
	d = &Diff{File: f, OldText: texts[0], NewText: texts[1], script: diff.Compare(texts[0], texts[1])}
	d.OldChanged, d.NewChanged = d.script.Changed()

	c.mu.Lock()
	defer c.mu.Unlock()
	size := len(d.OldText) + len(d.NewText)
	if c.cached += size; c.cached > cacheSize {
		c.diffs, c.cached = map[string]*Diff{}, size
	}
	c.diffs[f.Path] = d
	return d, nil
}

func (c *Change) text(ctx context.Context, side gitx.Side) (string, error) {
	if !side.Exists() || side.IsSubmodule() {
		return gate.TextOf(side, nil), nil
	}
	content, err := c.repo.Read(ctx, side.Blob)
	return string(content), err
}
