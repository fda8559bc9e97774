package gitx

import (
	"bytes"
	"context"
	"strconv"
)

// Steps returns the edits made by each of the newest limit commits that the tips
// have and base lacks. A merge is compared with each parent. Base may be "", and
// a tip that git has collected is passed over.
func (r *Repo) Steps(ctx context.Context, base string, tips []string, limit int) ([]Edit, error) {
	args := append([]string{"rev-list", "--ignore-missing", "--max-count=" + strconv.Itoa(limit), "--end-of-options"}, tips...)
	if base != "" {
		args = append(args, "^"+base)
	}
	commits, err := r.Do(ctx, Call{Args: append(args, "--")})
	if err != nil {
		return nil, err
	}
	args = append([]string{"diff-tree", "--stdin", "--no-commit-id", "--root", "-m"}, rawDiff...)
	out, err := r.Do(ctx, Call{Args: args, Stdin: bytes.NewReader(commits)})
	if err != nil {
		return nil, err
	}
	return parseRawDiff(string(out))
}
