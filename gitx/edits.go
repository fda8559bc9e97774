package gitx

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// A Side is one version of a file. The zero Side is a file that does not exist.
type Side struct {
	Mode string `json:"mode"`
	// Blob is the id of the content or, for a submodule, of its commit.
	Blob string `json:"blob"`
}

// Exists reports whether there is a file on this side.
func (s Side) Exists() bool { return s.Mode != "" }

// IsRegular reports whether the side is an ordinary file, executable or not.
func (s Side) IsRegular() bool { return strings.HasPrefix(s.Mode, "100") }

// IsSymlink reports whether the side is a symbolic link.
func (s Side) IsSymlink() bool { return s.Mode == "120000" }

// IsSubmodule reports whether the side is a commit of another repository.
func (s Side) IsSubmodule() bool { return s.Mode == "160000" }

// An Edit is one file's change. A rename is two edits.
type Edit struct {
	Path     string
	Old, New Side
}

// Status returns "added", "deleted" or "modified".
func (e Edit) Status() string {
	switch {
	case !e.Old.Exists():
		return "added"
	case !e.New.Exists():
		return "deleted"
	}
	return "modified"
}

type editJSON struct {
	Path string `json:"path"`
	// PathBytes keeps a name that is not UTF-8, which a JSON string cannot.
	PathBytes []byte `json:"pathBytes,omitempty"`
	Old       Side   `json:"old,omitzero"`
	New       Side   `json:"new,omitzero"`
}

// MarshalJSON encodes the edit without loss, whatever bytes its path holds.
func (e Edit) MarshalJSON() ([]byte, error) {
	out := editJSON{Path: e.Path, Old: e.Old, New: e.New}
	if !utf8.ValidString(e.Path) {
		out.PathBytes = []byte(e.Path)
	}
	return json.Marshal(out)
}

// UnmarshalJSON is the inverse of [Edit.MarshalJSON].
func (e *Edit) UnmarshalJSON(data []byte) error {
	var in editJSON
	err := json.Unmarshal(data, &in)
	*e = Edit{Path: cmp.Or(string(in.PathBytes), in.Path), Old: in.Old, New: in.New}
	return err
}

var rawDiff = []string{"-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"}

// Edits returns the edits between two commits or trees, given by id, in path
// order. "" stands for the empty tree. No blob is read. It fails with [ErrMissing]
// if a partial clone lacks one of their folders.
func (r *Repo) Edits(ctx context.Context, from, to string) ([]Edit, error) {
	from, to = cmp.Or(from, r.EmptyTree()), cmp.Or(to, r.EmptyTree())
	args := append([]string{"diff-tree"}, rawDiff...)
	args = append(args, "--end-of-options", from, to, "--")
	// Git loads the index even to compare two trees, which in a large
	// repository is most of the time; a missing one is read as empty.
	out, err := r.Do(ctx, Call{Args: args, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(r.GitDir, "sphinx-no-index")}})
	if failed, ok := errors.AsType[*Error](err); ok && strings.Contains(failed.Stderr, "promisor remote") {
		return nil, hint.Errorf(fmt.Sprintf("run 'git diff --shortstat %s %s', which fetches them, then try again", from, to),
			"this clone lacks the lists of files in %.12s..%.12s: %w", from, to, ErrMissing)
	} else if err != nil {
		return nil, err
	}
	return parseRawDiff(string(out))
}

// ErrUnmerged means that the index holds a conflict.
var ErrUnmerged = errors.New("the index has unmerged files")

// parseRawDiff reads records of ":oldmode newmode oldid newid status\0path\0".
func parseRawDiff(out string) ([]Edit, error) {
	var edits []Edit
	for out != "" {
		header, rest, _ := strings.Cut(out, "\x00")
		path, rest, complete := strings.Cut(rest, "\x00")
		f := strings.Fields(strings.TrimPrefix(header, ":"))
		if !complete || path == "" || len(f) != 5 || !isID(f[2]) || !isID(f[3]) {
			return nil, fmt.Errorf("git printed a diff record that cannot be read: %.80q", header)
		}
		if f[4] == "U" {
			return nil, hint.Wrap(ErrUnmerged, "resolve the conflicts that 'git status' lists, then 'git add' them")
		}
		edits = append(edits, Edit{Path: path, Old: Side{orNone(f[0]), orNone(f[2])}, New: Side{orNone(f[1]), orNone(f[3])}})
		out = rest
	}
	return edits, nil
}
