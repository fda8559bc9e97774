package gitx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// RootFiles returns the entries of a commit's top folder that have the names, in
// order. No blob is read, so in a partial clone it tells a file that does not
// exist from one that was not fetched, which [Repo.Stat] cannot. A commit that
// does not exist has no files.
func (r *Repo) RootFiles(ctx context.Context, commit string, names ...string) ([]Side, error) {
	sides := make([]Side, len(names))
	tree, err := r.Read(ctx, commit+":")
	if errors.Is(err, ErrMissing) {
		if commit, err = r.Commit(ctx, commit); commit == "" {
			return sides, err
		}
		return nil, hint.Errorf(fmt.Sprintf("run 'git ls-tree %.12s', which fetches it, then try again", commit),
			"this clone lacks the list of files in %.12s: %w", commit, ErrMissing)
	}
	// Each entry is "mode name\0" and the id in binary.
	for idSize := len(r.EmptyTree()) / 2; len(tree) > 0; {
		header, rest, _ := bytes.Cut(tree, []byte{0})
		mode, name, named := bytes.Cut(header, []byte(" "))
		if !named || len(rest) < idSize {
			return nil, fmt.Errorf("the tree of %.12s is damaged", commit)
		}
		if i := slices.Index(names, string(name)); i >= 0 {
			sides[i] = Side{Mode: fmt.Sprintf("%06s", mode), Blob: fmt.Sprintf("%x", rest[:idSize])}
		}
		tree = rest[idSize:]
	}
	return sides, err
}

// RootFile returns one entry of a commit's top folder and, for a regular file, its
// size. It fails with [ErrMissing] if the commit has the file but the clone does not.
func (r *Repo) RootFile(ctx context.Context, commit, name string) (side Side, size int64, err error) {
	sides, err := r.RootFiles(ctx, commit, name)
	if err != nil {
		return Side{}, 0, err
	} else if !sides[0].IsRegular() {
		return sides[0], 0, nil
	}
	found, err := r.Stat(ctx, sides[0].Blob)
	if err == nil && found[0].ID == "" {
		err = hint.Errorf(fmt.Sprintf("run 'git show %.12s:%s', which fetches it, then try again", commit, name),
			"this clone lacks the %s of %.12s: %w", name, commit, ErrMissing)
	}
	return sides[0], found[0].Size, err
}
