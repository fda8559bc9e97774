package gitx

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
)

// A stagedReading is what an index held, against one commit.
type stagedReading struct {
	from, checksum string
	edits          []Edit
}

// StagedEdits returns the edits that a commit of the index would make to the
// commit from, which is "" on an unborn branch. It writes nothing.
func (r *Repo) StagedEdits(ctx context.Context, from string) ([]Edit, error) {
	checksum := r.indexChecksum()
	if last := r.staged.Load(); last != nil && last.from == from && last.checksum == checksum {
		return slices.Clone(last.edits), nil
	}
	args := append([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, rawDiff...)
	out, err := r.Do(ctx, Call{Args: append(args, "--end-of-options", cmp.Or(from, r.EmptyTree()), "--")})
	if err != nil {
		return nil, err
	}
	edits, err := parseRawDiff(string(out))
	if err == nil && checksum != "" && isID(from) && checksum == r.indexChecksum() {
		r.staged.Store(&stagedReading{from: from, checksum: checksum, edits: slices.Clone(edits)})
	}
	return edits, err
}

// indexChecksum returns the end of the hash of its content with which git closes
// an index, or "" if there is none, as under index.skipHash. While it stays the
// same, git need not be asked again.
func (r *Repo) indexChecksum() string {
	file, err := os.Open(r.Index)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := make([]byte, 20)
	info, err := file.Stat()
	if err == nil {
		_, err = file.ReadAt(sum, info.Size()-int64(len(sum)))
	}
	if err != nil || strings.Trim(string(sum), "\x00") == "" {
		return ""
	}
	return string(sum)
}
