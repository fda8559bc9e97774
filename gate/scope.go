package gate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/chain"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Scope is what the author of a snapshot still has to explain.
type Scope struct {
	// Files are the edits to ask about, as they are to be shown, in path order.
	Files []File `json:"files"`
	Tier  Tier   `json:"tier"`
	Level Level  `json:"level"`

	// Ignored counts the ignored edits, whose names are not kept.
	Ignored int       `json:"ignored,omitempty"`
	LeftOut []LeftOut `json:"leftOut,omitempty"`
	// Fork is the commit at which a topic branch leaves the trunk.
	Fork string `json:"fork,omitempty"`
	// Carried are the edits that the receipts named in Parents have passed.
	Carried []gitx.Edit `json:"carried,omitempty"`
	Parents []string    `json:"parents,omitempty"`
	// Notes tell the person why the scope is larger than it might be.
	Notes []string `json:"notes,omitempty"`
}

// Why says why an edit is not asked about.
type Why string

// The reasons to leave out an edit that is not ignored.
const (
	Exempt    Why = "exempt"
	TrunkWork Why = "trunk"
	Carried   Why = "carried"
)

// rename is the detail of both paths of a renamed file.
const rename = "rename"

// LeftOut is an edit that is not asked about.
type LeftOut struct {
	Path string `json:"path"`
	Why  Why    `json:"why"`
	// Detail names the exemption, such as "prose".
	Detail string `json:"detail,omitempty"`
}

func (s *Scope) leaveOut(path string, why Why, detail string) {
	s.LeftOut = append(s.LeftOut, LeftOut{Path: path, Why: why, Detail: detail})
}

// Edits returns the edits to ask about.
func (s *Scope) Edits() []gitx.Edit {
	edits := make([]gitx.Edit, len(s.Files))
	for i, f := range s.Files {
		edits[i] = f.Edit
	}
	return edits
}

// Paths returns the paths to ask about.
func (s *Scope) Paths() []string {
	paths := make([]string, len(s.Files))
	for i, f := range s.Files {
		paths[i] = f.Edit.Path
	}
	return paths
}

// Lines returns how many lines the scope adds and deletes.
func (s *Scope) Lines() (added, deleted int) {
	for _, f := range s.Files {
		added, deleted = added+f.Added, deleted+f.Deleted
	}
	return added, deleted
}

// Omissions says what was left out and why, as in "2 exempt (prose), 1 already
// passed", or returns "". A renamed file counts once.
func (s *Scope) Omissions() string {
	counts, details, renamedPaths := map[Why]int{}, []string{}, 0
	for _, out := range s.LeftOut {
		if counts[out.Why]++; out.Detail == rename {
			renamedPaths++
		}
		if out.Detail != "" && !slices.Contains(details, out.Detail) {
			details = append(details, out.Detail)
		}
	}
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	add(counts[Carried], "already passed")
	add(counts[TrunkWork], "from the trunk")
	add(counts[Exempt]-renamedPaths/2, "exempt ("+strings.Join(details, ", ")+")")
	add(s.Ignored, "ignored")
	return strings.Join(parts, ", ")
}

// Scope works out what in a snapshot is still to be explained. It stores
// nothing. Any doubt keeps an edit in scope.
func (g *Gate) Scope(ctx context.Context, s *Snapshot) (*Scope, error) {
	scope := &Scope{}
	edits, err := g.ownEdits(ctx, s, scope)
	if err != nil {
		return nil, err
	}
	edits = withoutRenames(edits, scope)
	chains, err := g.passedChains(ctx, s, edits)
	if err != nil {
		return nil, err
	}
	// An edit that was passed whole need not be read again.
	edits = slices.DeleteFunc(edits, func(e gitx.Edit) bool {
		whole := chain.End(e, chains[e.Path]) == e.New
		if whole {
			scope.carry(chains[e.Path])
			scope.leaveOut(e.Path, Carried, "")
		}
		return whole
	})
	files, err := g.measureUnlessExempt(ctx, s, edits, scope)
	if err != nil {
		return nil, err
	}
	var remainders []gitx.Edit
	for _, f := range files {
		if passed := chains[f.Edit.Path]; passed != nil {
			scope.carry(passed)
			remainders = append(remainders, gitx.Edit{Path: f.Edit.Path, Old: chain.End(f.Edit, passed), New: f.Edit.New})
		} else {
			scope.Files = append(scope.Files, f)
		}
	}
	if files, err = g.measureUnlessExempt(ctx, s, remainders, scope); err != nil {
		return nil, err
	}
	scope.Files = append(scope.Files, files...)
	slices.SortFunc(scope.Files, func(a, b File) int { return strings.Compare(a.Edit.Path, b.Edit.Path) })
	scope.Tier, scope.Level = tierOf(scope), s.rules.Policy.LevelFor(scope.Paths()...)
	return scope, nil
}

// withoutRenames drops each pair of a deleted and an added file that have the
// same content, mode and extension.
func withoutRenames(edits []gitx.Edit, scope *Scope) []gitx.Edit {
	type identity struct {
		side      gitx.Side
		extension string
	}
	deleted, renamed := map[identity][]string{}, map[string]bool{}
	for _, e := range edits {
		if !e.New.Exists() && !isRuleFile(e.Path) {
			key := identity{e.Old, path.Ext(e.Path)}
			deleted[key] = append(deleted[key], e.Path)
		}
	}
	for _, e := range edits {
		key := identity{e.New, path.Ext(e.Path)}
		if from := deleted[key]; !e.Old.Exists() && !isRuleFile(e.Path) && len(from) > 0 {
			renamed[from[0]], renamed[e.Path], deleted[key] = true, true, from[1:]
			scope.leaveOut(from[0], Exempt, rename)
			scope.leaveOut(e.Path, Exempt, rename)
		}
	}
	return slices.DeleteFunc(slices.Clone(edits), func(e gitx.Edit) bool { return renamed[e.Path] })
}

type passedChain = []chain.Link[*receipts.Receipt]

// passedChains returns, by path, the passed edits that lead on from each edit's
// old side.
func (g *Gate) passedChains(ctx context.Context, s *Snapshot, edits []gitx.Edit) (map[string]passedChain, error) {
	chains := map[string]passedChain{}
	if s.Event == "" || !s.rules.Policy.CarryOver {
		return chains, nil
	}
	err := g.Store.View(ctx, func(tx *receipts.Tx) error {
		find := tx.Passes(s.lineage(g.Repo.CommonDir))
		links := func(path string, side gitx.Side) (links passedChain) {
			for _, pass := range find(path, side) {
				if s.accepts(pass.Receipt) {
					links = append(links, chain.Link[*receipts.Receipt]{Edit: pass.Edit, By: pass.Receipt, Rank: pass.Receipt.PassedAt.UnixNano()})
				}
			}
			return links
		}
		for _, e := range edits {
			chains[e.Path] = chain.Follow(e, links)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return chains, g.dropPrunedChains(ctx, edits, chains)
}

// dropPrunedChains forgets the chains that stop at a blob which git has since
// collected, so that nothing can be shown from there.
func (g *Gate) dropPrunedChains(ctx context.Context, edits []gitx.Edit, chains map[string]passedChain) error {
	var paths, blobs []string
	for _, e := range edits {
		if end := chain.End(e, chains[e.Path]); end != e.Old && end != e.New && hasBlob(end) {
			paths, blobs = append(paths, e.Path), append(blobs, end.Blob)
		}
	}
	found, err := g.Repo.Stat(ctx, blobs...)
	for i, object := range found {
		if object.ID == "" {
			delete(chains, paths[i])
		}
	}
	return err
}

func (s *Scope) carry(passed passedChain) {
	for _, link := range passed {
		s.Carried = append(s.Carried, link.Edit)
		if !slices.Contains(s.Parents, link.By.ID) {
			s.Parents = append(s.Parents, link.By.ID)
		}
	}
}
