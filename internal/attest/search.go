package attest

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
)

// A search finds the chains that lead to the edits of one range. A chain is made
// of attested edits and exempt ones, end to end, and may follow a file through
// renames. The gate lets all of these through, one push at a time.
type search struct {
	gate       *gate.Gate
	rules      *gate.Rules
	pool       *pool
	base, head string
	snapshot   *gate.Snapshot
	scope      *gate.Scope

	// An exempt step joins two versions that the branch really had: those in the
	// commits of tips and in uncommitted.
	tips        []string
	uncommitted []Statement
	versions    map[string][]gitx.Side
	namesOf     map[gitx.Side][]string
	exempt      map[gitx.Edit]bool

	// deleted holds the range's deletions by their old side, and moved the paths
	// that a chain has left: a rename is exempt, a copy is not.
	deleted map[gitx.Side][]string
	edited  map[string]bool
	moved   map[string]bool
	atHead  map[string]gitx.Side
}

// These bound the work on a long branch; past them, a chain is not found.
const (
	maxCommits    = 1000
	maxJudgements = 200 // for one file
)

func newSearch(ctx context.Context, g *gate.Gate, rules *gate.Rules, p *pool, base, head string) (s *search, err error) {
	s = &search{
		gate: g, rules: rules, pool: p, base: base, head: head, snapshot: g.Compare(rules, base, head), tips: []string{head},
		exempt: map[gitx.Edit]bool{}, deleted: map[gitx.Side][]string{}, edited: map[string]bool{}, moved: map[string]bool{},
	}
	if s.scope, err = g.Scope(ctx, s.snapshot); err != nil {
		return nil, err
	}
	for _, out := range s.scope.LeftOut {
		s.moved[out.Path] = true
	}
	for _, e := range s.scope.Edits() {
		if s.edited[e.Path] = true; !e.New.Exists() {
			s.deleted[e.Old] = append(s.deleted[e.Old], e.Path)
		}
	}
	if slices.ContainsFunc(s.scope.Files, func(f gate.File) bool { return f.Edit.Status() != "modified" }) {
		s.atHead, err = g.Repo.Tree(ctx, head)
	}
	return s, err
}

// An admission says whether a link may be part of the chain of a path.
type admission func(l link, path string) bool

// cover returns the chains that it finds for the edits, by path. A deleted file
// shares the chain of the one that it became.
func (s *search) cover(ctx context.Context, edits []gitx.Edit, admit admission) (map[string][]link, error) {
	chains := map[string][]link{}
	for _, e := range edits {
		chain, origin, err := s.trace(ctx, e, admit)
		if err != nil {
			return nil, err
		} else if chain == nil {
			continue
		}
		chains[e.Path] = chain
		if origin != "" && chains[origin] == nil {
			chains[origin] = chain
		}
		s.moved[origin] = true
		for _, l := range chain {
			s.moved[l.edit.Path] = s.moved[l.edit.Path] || l.edit.Path != e.Path
		}
	}
	return chains, nil
}

// trace walks back from an edit's new side to its old one or, for an added file,
// to that of the deleted file that it came from. It judges an exempt step, which
// takes a parse, only when no attested one is left.
func (s *search) trace(ctx context.Context, e gitx.Edit, admit admission) (chain []link, origin string, err error) {
	onward := map[gitx.Side][]link{e.New: nil}
	queue, stuck, budget := []gitx.Side{e.New}, []gitx.Side(nil), maxJudgements
	reach := func(l link) {
		onward[l.edit.Old] = append([]link{l}, onward[l.edit.New]...)
		queue = append(queue, l.edit.Old)
	}
	isNew := func(side gitx.Side) bool { _, seen := onward[side]; return !seen }
	for len(queue) > 0 {
		side := queue[0]
		queue, stuck = queue[1:], append(stuck, side)
		if origin = s.originAt(e, side); side == e.Old || origin != "" && side != e.New {
			return onward[side], origin, nil
		}
		links, err := s.linksTo(ctx, e, side)
		if err != nil {
			return nil, "", err
		}
		for _, l := range links {
			if isNew(l.edit.Old) && admit(l, e.Path) {
				reach(l)
			}
		}
		for ; len(queue) == 0 && len(stuck) > 0; stuck = stuck[:len(stuck)-1] {
			steps, err := s.exemptStepsTo(ctx, e, stuck[len(stuck)-1], isNew, &budget)
			if err != nil {
				return nil, "", err
			}
			for _, step := range steps {
				reach(link{edit: step})
			}
		}
	}
	return nil, "", nil
}

// originAt returns a deleted file that had this side and can have become the
// added one, or "".
func (s *search) originAt(e gitx.Edit, side gitx.Side) string {
	if i := slices.IndexFunc(s.deleted[side], func(from string) bool { return !e.Old.Exists() && s.canRename(from, e) }); i >= 0 {
		return s.deleted[side][i]
	}
	return ""
}

// canRename applies the gate's rule for a pure rename to another name of a file: an
// earlier one if it is added, or a later one if it is deleted.
func (s *search) canRename(other string, e gitx.Edit) bool {
	fits := !e.Old.Exists() || !e.New.Exists() && !s.edited[other]
	return fits && path.Ext(other) == path.Ext(e.Path) && !s.atHead[other].Exists() && !s.moved[other] &&
		!gate.IsRuleFile(other) && !gate.IsRuleFile(e.Path) && !s.rules.Ignores(other)
}

// bearsOn reports whether a link is about the edit's file.
func (s *search) bearsOn(l link, e gitx.Edit) bool {
	if l.by.Outcome == Exempt && gate.IsRuleFile(e.Path) {
		return false
	}
	return l.edit.Path == e.Path || s.canRename(l.edit.Path, e)
}

// linksTo returns the links of a file that end at a side. A deletion ends at no
// blob, so it is found from the other end, among what the file can have led to.
func (s *search) linksTo(ctx context.Context, e gitx.Edit, side gitx.Side) (links []link, err error) {
	queue, seen := []gitx.Side{side}, map[gitx.Side]bool{{}: true}
	if !side.Exists() {
		queue, err = s.versionsOf(ctx, e)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		for _, l := range s.pool.touching(queue[0]) {
			switch {
			case !s.bearsOn(l, e):
			case l.edit.New == side:
				links = append(links, l)
			case !side.Exists():
				queue = append(queue, l.edit.New)
			}
		}
	}
	return links, err
}

// exemptStepsTo returns the exempt edits that lead to a side from the file's other
// versions. They are judged under its last name: what is exempt under another, as
// prose is, need not be under that.
func (s *search) exemptStepsTo(ctx context.Context, e gitx.Edit, side gitx.Side, wanted func(gitx.Side) bool, budget *int) ([]gitx.Edit, error) {
	versions, err := s.versionsOf(ctx, e)
	if err != nil || !slices.Contains(versions, side) {
		return nil, err
	}
	var steps []gitx.Edit
	for _, from := range versions {
		step := gitx.Edit{Path: e.Path, Old: from, New: side}
		if step == e || !wanted(from) { // the scope has judged the whole
			continue
		}
		if _, judged := s.exempt[step]; !judged && *budget > 0 {
			*budget--
			reason, err := s.gate.Exemption(ctx, step)
			if err != nil && !errors.Is(err, gitx.ErrMissing) {
				return nil, err
			}
			s.exempt[step] = reason != ""
		}
		if s.exempt[step] {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// versionsOf returns the sides that the branch has given a file, under its
// other names too.
func (s *search) versionsOf(ctx context.Context, e gitx.Edit) ([]gitx.Side, error) {
	if s.versions == nil {
		if err := s.readVersions(ctx); err != nil {
			return nil, err
		}
	}
	names, versions := []string{e.Path}, []gitx.Side(nil)
	for i := 0; i < len(names); i++ {
		for _, side := range s.versions[names[i]] {
			versions = append(versions, side)
			for _, from := range s.namesOf[side] {
				if s.canRename(from, e) && !slices.Contains(names, from) {
					names = append(names, from)
				}
			}
		}
	}
	slices.SortFunc(versions, func(a, b gitx.Side) int { return cmp.Or(cmp.Compare(a.Blob, b.Blob), cmp.Compare(a.Mode, b.Mode)) })
	return slices.Compact(versions), nil
}

func (s *search) readVersions(ctx context.Context) error {
	edits, err := s.gate.Repo.Steps(ctx, s.base, s.tips, maxCommits)
	for _, statement := range s.uncommitted {
		edits = append(edits, statement.Edits...)
	}
	s.versions, s.namesOf = map[string][]gitx.Side{}, map[gitx.Side][]string{}
	add := func(path string, side gitx.Side) {
		if s.versions[path] = append(s.versions[path], side); side.Exists() {
			s.namesOf[side] = append(s.namesOf[side], path)
		}
	}
	for _, e := range s.scope.Edits() {
		add(e.Path, e.Old)
		add(e.Path, e.New)
	}
	for _, e := range edits {
		add(e.Path, e.New)
	}
	return err
}
