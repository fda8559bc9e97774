package builtin

import (
	"context"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/risk"
)

// A comparison is a file's new side beside an old one, which may be another file's. To
// git, code that came from there is all new; to its author, only what was edited on the way.
type comparison struct {
	old, now               *evidence.Diff
	oldChanged, newChanged []int
	// isPartial is set if the two files have only some functions in common.
	isPartial bool
}

// maxOrigins bounds the files that one is compared with.
const maxOrigins = 3

func asItStands(d *evidence.Diff) comparison {
	return comparison{old: d, now: d, oldChanged: d.OldChanged, newChanged: d.NewChanged}
}

// comparisons returns what became of a file: its own edit, less the functions that came
// from other files, and then those beside their earlier selves.
func (p *plan) comparisons(ctx context.Context, d *evidence.Diff) (all []comparison, err error) {
	defer p.survive(d.Path)
	all = []comparison{asItStands(d)}
	for _, move := range p.ranking.Moves {
		if move.To.Path != d.Path || code.LanguageOf(move.From.Path) != code.LanguageOf(d.Path) {
			continue
		}
		i := slices.IndexFunc(all, func(c comparison) bool { return c.old.Path == move.From.Path })
		if i < 0 && len(all) <= maxOrigins {
			origin, err := p.change.Diff(ctx, move.From.Path)
			if err != nil {
				return nil, err
			} else if renamed, ok := asRenamed(origin, d); ok {
				return []comparison{renamed}, nil
			}
			i, all = len(all), append(all, comparison{old: origin, now: d, isPartial: true})
		}
		if i >= 0 {
			all[i].follow(move)
		}
		all[0].newChanged = slices.DeleteFunc(slices.Clone(all[0].newChanged), move.To.Holds)
	}
	return all, nil
}

// asRenamed compares a new file with a deleted one, if most of its lines come from there.
func asRenamed(origin, d *evidence.Diff) (c comparison, ok bool) {
	if origin.New.Exists() || d.Old.Exists() {
		return c, false
	}
	deleted, added := diff.Compare(origin.OldText, d.NewText).Changed()
	return comparison{old: origin, now: d, oldChanged: deleted, newChanged: added}, 2*len(added) < len(d.NewChanged)
}

// follow adds the lines that were edited in a function as it moved.
func (c *comparison) follow(move risk.Move) {
	deleted, added := diff.Compare(linesIn(c.old.OldText, move.From), linesIn(c.now.NewText, move.To)).Changed()
	for _, line := range deleted {
		c.oldChanged = append(c.oldChanged, move.From.Line+line-1)
	}
	for _, line := range added {
		c.newChanged = append(c.newChanged, move.To.Line+line-1)
	}
}

func linesIn(text string, span risk.Span) string {
	return strings.Join(strings.SplitN(text, "\n", span.EndLine+1)[span.Line-1:span.EndLine], "\n")
}

// input parses both sides. It reports false if there is nothing to run.
func (c comparison) input() (behaviour.Input, bool) {
	in := behaviour.Input{Path: c.now.Path, OldPath: c.old.Path, Old: c.old.OldText, New: c.now.NewText, OldChanged: c.oldChanged, NewChanged: c.newChanged}
	if len(in.OldChanged)+len(in.NewChanged) == 0 || c.old.Old.IsSymlink() || c.now.New.IsSymlink() {
		return in, false
	}
	var err error
	in.OldTree, in.NewTree, err = code.ParseBoth(code.LanguageOf(in.Path), in.Old, in.New)
	if !c.old.Old.Exists() {
		in.OldTree = nil
	}
	if !c.now.New.Exists() {
		in.NewTree = nil
	}
	return in, err == nil
}

// candidatesIn returns what can be asked about a file's behaviour. Code that only moved
// is the last resort, and counts for a third.
func (p *plan) candidatesIn(ctx context.Context, d *evidence.Diff) (found []behaviour.Candidate, err error) {
	all, err := p.comparisons(ctx, d)
	for _, c := range all {
		found = append(found, p.candidates(c)...)
	}
	if len(found) == 0 && err == nil && all[len(all)-1].old != d {
		found = p.candidates(asItStands(d))
		for i := range found {
			found[i].Worth /= 3
		}
	}
	return found, err
}

func (p *plan) candidates(c comparison) []behaviour.Candidate {
	defer p.survive(c.now.Path)
	in, ok := c.input()
	if !ok {
		return nil
	}
	in.Edited, in.Literals = p.edited, p.literals
	return slices.DeleteFunc(behaviour.Candidates(in), func(found behaviour.Candidate) bool { return c.old != c.now && !c.admits(found, p.ranking.Moves) })
}

// admits reports whether a question that spans two files keeps to one function, and has
// not taken a namesake for its earlier self.
func (c comparison) admits(found behaviour.Candidate, moves []risk.Move) bool {
	isMoved := false
	for _, move := range moves {
		arrives, leaves := move.To.Path == c.now.Path && move.To.Holds(found.Line), move.From.Path == c.old.Path && move.From.Holds(found.OldLine)
		if arrives && (leaves || found.OldLine == 0 && move.From.Path == c.old.Path) {
			return true
		}
		isMoved = isMoved || arrives || leaves
	}
	return !isMoved && !c.isPartial
}
