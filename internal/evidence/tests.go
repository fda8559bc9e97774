package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
)

const (
	// weighedPerTest files outside the scope are weighed for each one that is read.
	weighedPerTest = 4
	// bytesPerLine turns the growth of such a file into lines.
	bytesPerLine = 36
)

// Tests returns the edits of up to limit source files that may hold tests, whether they are in scope or
// only add to tests. Files of nothing but tests come first, and then those that gain most.
func (c *Change) Tests(ctx context.Context, limit int) ([]*Diff, error) {
	var files []File
	for _, out := range c.scope.LeftOut {
		if len(files) < weighedPerTest*limit && out.Why == gate.Exempt && out.Detail == exempt.AddedTests && mayHoldTests(out.Path) && !strings.ContainsAny(out.Path, "\r\n") && !c.snapshot.Rules().Ignores(out.Path) {
			f, err := c.leftOut(ctx, out.Path)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
	}
	files = slices.DeleteFunc(slices.Concat(files, c.files), func(f File) bool { return !mayHoldTests(f.Path) || !f.New.IsRegular() || f.Size > code.MaxSource })
	rank := func(f File) int {
		if code.IsTestFile(f.Path) {
			return code.MaxSource + f.Added
		}
		return f.Added
	}
	slices.SortStableFunc(files, func(a, b File) int { return rank(b) - rank(a) })
	var tests []*Diff
	for _, f := range files[:min(len(files), limit)] {
		d, err := c.diffOf(ctx, f)
		if err != nil {
			return nil, err
		} else if !diff.IsBinary(d.NewText) {
			tests = append(tests, d)
		}
	}
	return tests, nil
}

func mayHoldTests(path string) bool {
	lang := code.LanguageOf(path)
	return lang == code.Rust || lang != "" && code.IsTestFile(path)
}

// leftOut finds both sides of an edit that the scope knows only by its path. Its added lines are an estimate.
func (c *Change) leftOut(ctx context.Context, path string) (File, error) {
	names := []string{cmp.Or(c.scope.Fork, c.snapshot.Base, c.repo.EmptyTree()) + ":" + path, cmp.Or(c.snapshot.Head, c.repo.EmptyTree()) + ":" + path}
	if i := slices.IndexFunc(c.snapshot.Staged, func(e gitx.Edit) bool { return e.Path == path && e.New.Exists() }); i >= 0 {
		names[1] = c.snapshot.Staged[i].New.Blob
	}
	found, err := c.repo.Stat(ctx, names...)
	if err != nil {
		return File{}, err
	}
	f := File{Path: path}
	for i, side := range []*gitx.Side{&f.Old, &f.New} {
		if found[i].Type == "blob" {
			*side, f.Size = gitx.Side{Mode: "100644", Blob: found[i].ID}, max(f.Size, found[i].Size)
		}
	}
	f.Added = int(max(0, found[1].Size-found[0].Size) / bytesPerLine)
	return f, nil
}
