package gitx

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// MergeBase returns the best common ancestor of a commit and any of the others,
// or "" if the history at hand has none.
func (r *Repo) MergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	ids, err := r.MergeBases(ctx, commit, others...)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], err
}

// MergeBases is like [Repo.MergeBase], but returns all that are equally good.
func (r *Repo) MergeBases(ctx context.Context, commit string, others ...string) ([]string, error) {
	out, err := r.Run(ctx, append([]string{"merge-base", "--all", "--end-of-options", commit}, others...)...)
	if ExitCode(err) == 1 {
		return nil, nil
	}
	return strings.Fields(out), err
}

// A Ref is a named commit.
type Ref struct {
	// Name is the full name; for a symbolic ref, that of its target.
	Name string
	ID   string
}

// Refs returns those of the refs, given by full name, that exist.
func (r *Repo) Refs(ctx context.Context, names ...string) (map[string]Ref, error) {
	refs := map[string]Ref{}
	if len(names) == 0 {
		return refs, nil
	}
	out, err := r.Run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)", "--"}, names...)...)
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, " "); len(f) == 3 {
			refs[f[0]] = Ref{Name: cmp.Or(f[2], f[0]), ID: f[1]}
		}
	}
	return refs, err
}

// A Logged is one commit of a history.
type Logged struct {
	ID      string
	Parents []string
	Message string
}

// Log returns at most limit of the commits that head has and base lacks, newest
// first and without merges. Base may be "".
func (r *Repo) Log(ctx context.Context, base, head string, limit int) ([]Logged, error) {
	args := []string{"rev-list", "--no-merges", "--no-commit-header", "--encoding=UTF-8", "--format=%H %P%n%B%x00", "--max-count=" + strconv.Itoa(limit), "--end-of-options", head}
	if base != "" {
		args = append(args, "^"+base)
	}
	out, err := r.Run(ctx, append(args, "--")...)
	var commits []Logged
	for record := range strings.SplitSeq(out, "\x00") {
		header, message, _ := strings.Cut(strings.TrimSpace(record), "\n")
		if ids := strings.Fields(header); len(ids) > 0 {
			commits = append(commits, Logged{ID: ids[0], Parents: ids[1:], Message: message})
		}
	}
	return commits, err
}

// Tree returns every file of a commit or tree, by path.
func (r *Repo) Tree(ctx context.Context, id string) (map[string]Side, error) {
	out, err := r.Run(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", cmp.Or(id, r.EmptyTree()))
	if err != nil {
		return nil, err
	}
	files := map[string]Side{}
	for record := range strings.SplitSeq(out, "\x00") {
		header, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(header); len(f) == 3 {
			files[path] = Side{Mode: f[0], Blob: f[2]}
		} else if record != "" {
			return nil, fmt.Errorf("git printed a tree entry that cannot be read: %.80q", record)
		}
	}
	return files, nil
}
