package builtin

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	// maxTestFiles are searched for examples, and maxExamples taken from each.
	maxTestFiles, maxExamples = 4, 3
	// namedBonus is for an example that calls a changed function by name.
	namedBonus = 6
	// maxCited is the most lines of a function that stand beside an example.
	maxCited = 32
)

// addExamples adds the topics that the change's own tests give, once. Reading those takes
// time, so it waits until the product's code has turned out to have no good question.
func (p *plan) addExamples(ctx context.Context) error {
	changed := slices.DeleteFunc(slices.Clone(p.ranking.Functions), func(fn risk.Function) bool {
		return fn.Role != risk.Product || fn.After == nil || code.IsPeripheral(fn.Path)
	})
	if p.hasExamples || len(changed) == 0 || slices.ContainsFunc(p.topics, func(t topic) bool { return t.tier == productBehaviour && t.worth >= fineWorth }) {
		return nil
	}
	p.hasExamples = true
	tests, err := p.change.Tests(ctx, maxTestFiles)
	for _, d := range tests {
		for _, c := range p.examples(d) {
			fn := changed[0]
			if i := slices.IndexFunc(changed, func(fn risk.Function) bool {
				return walk.Mentions(c.Function, fn.Name[strings.LastIndexAny(fn.Name, ".:")+1:])
			}); i >= 0 {
				fn, c.Worth = changed[i], c.Worth+namedBonus
			}
			cite, err := p.citeChanges(ctx, fn)
			if err != nil {
				return err
			}
			p.add(&edit{path: fn.Path}, []topic{exampleTopic(c, cite)}, risk.Product, productBehaviour, testBehaviour, fn.Risk/5)
		}
	}
	return err
}

func (p *plan) examples(d *evidence.Diff) (found []behaviour.Candidate) {
	defer p.survive(d.Path)
	if in, ok := inputOf(d); ok {
		found = behaviour.Examples(in)
	}
	return found[:min(len(found), maxExamples)]
}

// citeChanges cites a function from its first changed line to its last.
func (p *plan) citeChanges(ctx context.Context, fn risk.Function) (quiz.Cite, error) {
	d, err := p.change.Diff(ctx, fn.Path)
	if err != nil {
		return quiz.Cite{}, err
	}
	cite := quiz.Cite{Path: fn.Path, Start: fn.Line, End: fn.EndLine}
	if lines := slices.DeleteFunc(slices.Clone(d.NewChanged), func(line int) bool { return line < fn.Line || line > fn.EndLine }); len(lines) > 0 && cite.End-cite.Start >= maxCited {
		cite.Start, cite.End = lines[0], lines[len(lines)-1]
	}
	cite.End = min(cite.End, cite.Start+maxCited-1)
	return cite, nil
}

func exampleTopic(c behaviour.Candidate, cite quiz.Cite) topic {
	return topic{
		id: topicID(c.Kind, cite.Path, c.Topic), subject: c.Kind, spot: c.Topic, worth: c.Worth,
		write: func(rng *rand.Rand, _ int) (quiz.Question, bool) {
			q, ok := c.Make(rng.Uint64())
			q.Cites = []quiz.Cite{cite}
			return q, ok
		},
	}
}
