package gate

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// MaxDiffSize is the size in bytes above which a blob is never read.
const MaxDiffSize = 8 << 20

// A File is an edit with its size.
type File struct {
	Edit    gitx.Edit `json:"edit"`
	Added   int       `json:"added"`
	Deleted int       `json:"deleted"`
	// Binary and TooLarge say why a file's lines were not counted.
	Binary   bool `json:"binary,omitempty"`
	TooLarge bool `json:"tooLarge,omitempty"`
	// Size is the number of bytes in the larger side.
	Size int64 `json:"size"`
}

// Counted reports whether Added and Deleted are known.
func (f File) Counted() bool { return !f.Binary && !f.TooLarge }

// Files returns every edit from a snapshot's base to its head, less the ignored.
func (g *Gate) Files(ctx context.Context, s *Snapshot) ([]File, error) {
	edits := s.Staged
	if s.Event != PreCommit {
		all, err := g.Repo.Edits(ctx, s.Base, s.Head)
		if err != nil {
			return nil, err
		}
		edits, _ = s.rules.withoutIgnored(all)
	}
	files, _, err := g.measure(ctx, s, edits, nil)
	return files, err
}

// Measure counts the lines of edits, which must not be ignored.
func (g *Gate) Measure(ctx context.Context, edits []gitx.Edit) ([]File, error) {
	files, _, err := g.measure(ctx, &Snapshot{}, edits, nil)
	return files, err
}

func (g *Gate) measureUnlessExempt(ctx context.Context, s *Snapshot, edits []gitx.Edit, scope *Scope) ([]File, error) {
	p := &prover{classify: g.Exempt, bounded: s.Event != ""}
	files, exemptions, err := g.measure(ctx, s, edits, p)
	if p.gaveUp.Load() && !slices.Contains(scope.Notes, unprovenNote) {
		scope.Notes = append(scope.Notes, unprovenNote)
	}
	var kept []File
	for i, f := range files {
		if exemptions[i] == "" {
			kept = append(kept, f)
		} else {
			scope.leaveOut(f.Edit.Path, Exempt, exemptions[i])
		}
	}
	return kept, err
}

// measure reads the edits in batches of bounded size, and counts the lines of
// those that p, which may be nil, does not exempt.
func (g *Gate) measure(ctx context.Context, s *Snapshot, edits []gitx.Edit, p *prover) ([]File, []string, error) {
	files, err := g.sizes(ctx, s, edits)
	if err != nil {
		return nil, nil, err
	}
	exemptions := make([]string, len(files))
	const batchSize = 512 << 10
	for start, end := 0, 0; start < len(files); start = end {
		for size := int64(0); end < len(files) && size < batchSize; end++ {
			size += max(files[end].Size, leastCost)
		}
		batch := files[start:end]
		blobs, err := g.readBlobs(ctx, batch)
		if err != nil {
			return nil, nil, err
		}
		mayRead := p.hasBudget() // once a batch, so that the order of the workers decides nothing
		inParallel(len(batch), func(i int) {
			f := &batch[i]
			before, after := blobs[f.Edit.Old.Blob], blobs[f.Edit.New.Blob]
			if exemptions[start+i] = p.exemption(f, before, after, mayRead); exemptions[start+i] == "" {
				f.count(before, after)
			}
		})
	}
	return files, exemptions, nil
}

func hasBlob(side gitx.Side) bool { return side.Exists() && !side.IsSubmodule() }

func blobsOf(files []File) []string {
	var ids []string
	for _, f := range files {
		for _, side := range []gitx.Side{f.Edit.Old, f.Edit.New} {
			if hasBlob(side) && !f.TooLarge {
				ids = append(ids, side.Blob)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (g *Gate) sizes(ctx context.Context, s *Snapshot, edits []gitx.Edit) ([]File, error) {
	files := make([]File, len(edits))
	for i, e := range edits {
		files[i].Edit = e
	}
	ids := blobsOf(files)
	objects, err := g.Repo.Stat(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i := range files {
		f := &files[i]
		for _, side := range []gitx.Side{f.Edit.Old, f.Edit.New} {
			at, isBlob := slices.BinarySearch(ids, side.Blob)
			if !isBlob {
				continue
			}
			if objects[at].ID == "" {
				return nil, g.missingBlob(s, f.Edit.Path, side.Blob)
			}
			f.Size = max(f.Size, objects[at].Size)
		}
		f.TooLarge = f.Size > MaxDiffSize
	}
	return files, nil
}

func (g *Gate) missingBlob(s *Snapshot, path, blob string) error {
	advice := "run 'git fetch " + cmp.Or(s.Remote, "origin") + " " + blob + "', then try again"
	if base := cmp.Or(s.Base, g.Repo.EmptyTree()); s.Event == PreCommit {
		advice += "\nor fetch all that is missing with 'git diff --cached --shortstat'"
	} else if s.Head != "" {
		advice += "\nor fetch all that is missing with 'git diff --shortstat " + base + " " + s.Head + "'"
	}
	return hint.Errorf(advice, "this clone lacks a version of %s: %w", path, gitx.ErrMissing)
}

func (g *Gate) readBlobs(ctx context.Context, files []File) (map[string][]byte, error) {
	ids := blobsOf(files)
	blobs := make(map[string][]byte, len(ids))
	return blobs, g.Repo.ReadEach(ctx, ids, func(i int, data []byte) error {
		blobs[ids[i]] = data
		return nil
	})
}

func (f *File) count(before, after []byte) {
	if f.TooLarge {
		return
	}
	old, now := TextOf(f.Edit.Old, before), TextOf(f.Edit.New, after)
	if f.Binary = diff.IsBinary(old) || diff.IsBinary(now); !f.Binary {
		deleted, added := diff.Compare(old, now).Changed()
		f.Added, f.Deleted = len(added), len(deleted)
	}
}

// TextOf returns what stands for a side in a diff: its blob's content or, for a
// submodule, the line that git shows.
func TextOf(side gitx.Side, content []byte) string {
	if side.IsSubmodule() {
		return "Subproject commit " + side.Blob + "\n"
	}
	return string(content)
}

// inParallel calls do for 0 to n-1 on a few cores. A panic is raised again in
// the caller, where it can be recovered.
func inParallel(n int, do func(i int)) {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		workers  sync.WaitGroup
	)
	for range min(n, runtime.GOMAXPROCS(0), 4) {
		workers.Go(func() {
			defer func() {
				if p := recover(); p != nil {
					panicked.Store(&p)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
	if p := panicked.Load(); p != nil {
		panic(*p)
	}
}
