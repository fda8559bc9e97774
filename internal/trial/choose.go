package trial

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	// Recent is how many commits [Best] chooses from.
	Recent = 50
	// auditions is how many of them have their first question written.
	auditions = 12
	// idealLines is the size of a change that fits on a screen and has some meat.
	idealLines = 20
	// mostMeasured is the most files in a commit whose lines are worth counting.
	mostMeasured = 200
)

// Find returns the commit that rev names, against its first parent.
func Find(ctx context.Context, g *gate.Gate, rev string) (Commit, error) {
	_, id, err := g.ResolveRange(ctx, rev, rev)
	if err != nil {
		return Commit{}, err
	}
	base, err := g.Repo.Commit(ctx, id+"^")
	if err != nil {
		return Commit{}, err
	} else if base == "" && g.Repo.Shallow {
		return Commit{}, hint.Errorf("run 'git fetch --deepen=50', then try again", "this shallow clone lacks the parent of %.12s", id)
	}
	subject, err := g.Repo.Run(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--encoding=UTF-8", "--format=%s", id, "--")
	return Commit{ID: id, Base: base, Subject: subject}, err
}

// Best returns the recent commit that makes the best quiz, if any makes one. That
// is the one nearest to a small edit of existing code, among those whose first
// question has most merit.
func Best(ctx context.Context, g *gate.Gate, rules *gate.Rules) (best Commit, found bool, err error) {
	candidates, err := candidatesOf(ctx, g, rules)
	if err != nil {
		return Commit{}, false, err
	}
	left, top := auditions, noQuestion
	for _, c := range candidates {
		merit := meritOf(ctx, g, g.Compare(rules, c.Base, c.ID))
		if merit == noQuestion {
			continue
		} else if merit > top {
			best, top = c.Commit, merit
		}
		if left--; left == 0 || top == searching || !code.HasGrammars {
			break
		}
	}
	return best, top != noQuestion, ctx.Err()
}

// A candidate is a commit with how far it is from the ideal.
type candidate struct {
	Commit
	distance float64
}

// candidatesOf returns the recent commits, the most promising first.
func candidatesOf(ctx context.Context, g *gate.Gate, rules *gate.Rules) ([]candidate, error) {
	head, err := g.Repo.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	log, err := g.Repo.Log(ctx, "", head, Recent)
	if err != nil {
		return nil, err
	}
	var candidates []candidate
	for _, logged := range log {
		c := candidate{Commit: Commit{ID: logged.ID}, distance: math.Inf(1)}
		if c.Subject, _, _ = strings.Cut(logged.Message, "\n"); len(logged.Parents) > 0 {
			c.Base = logged.Parents[0]
		} else if g.Repo.Shallow {
			continue // it only looks like a root
		}
		edits, err := g.Repo.Edits(ctx, c.Base, c.ID)
		if err != nil {
			continue // as in a partial clone that lacks its trees
		}
		if edits = slices.DeleteFunc(edits, func(e gitx.Edit) bool { return rules.Ignores(e.Path) }); len(edits) <= mostMeasured {
			files, err := g.Measure(ctx, edits)
			if err != nil {
				continue
			}
			c.distance = distance(files)
		}
		candidates = append(candidates, c)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	return candidates, ctx.Err()
}

// distance grows as a change gets too small or too large, spreads over files, or
// has less of a before and after.
func distance(files []gate.File) float64 {
	lines, inNewFiles := 1.0, 0.0
	for _, f := range files {
		if lines += float64(f.Added + f.Deleted); f.Edit.Status() != "modified" {
			inNewFiles += float64(f.Added + f.Deleted)
		}
	}
	return math.Abs(math.Log(lines/idealLines)) + math.Log(float64(1+len(files))) + inNewFiles/lines
}

// merit ranks first questions.
type merit int

const (
	noQuestion merit = iota
	anyQuestion
	aboutBehaviour
	searching
)

// meritOf rates the first question that the built-in examiner would ask about a snapshot.
func meritOf(ctx context.Context, g *gate.Gate, snapshot *gate.Snapshot) merit {
	scope, err := g.Scope(ctx, snapshot)
	if err != nil || len(scope.Files) == 0 {
		return noQuestion
	}
	examiner := builtin.New(evidence.New(g.Repo, snapshot, scope).Local())
	questions, err := examiner.Write(ctx, quiz.Request{Count: 1})
	switch {
	case err != nil || len(questions) == 0:
		return noQuestion
	case examiner.IsSearching(questions[0]):
		return searching
	case questions[0].Basis == quiz.Behaviour:
		return aboutBehaviour
	}
	return anyQuestion
}
