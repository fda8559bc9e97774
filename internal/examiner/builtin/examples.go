package builtin

import (
	"context"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	// maxTestFiles are searched for examples, and examplesPerFile topics taken from each.
	maxTestFiles, examplesPerFile = 4, 3
	// maxCitable functions are weighed for standing beside an example, with up to
	// maxCited of their lines.
	maxCitable, maxCited = 12, 32
	// soundWorth is what an example needs to speak for all of a large change.
	soundWorth = 70
	// maxMessages tell what the change is about.
	maxMessages = 4
)

// addExamples adds the topics that the change's own tests give, once. Reading those takes
// time, so it waits until the product's code has turned out to have no fine question.
func (p *plan) addExamples(ctx context.Context) error {
	breadth := p.breadth()
	if p.hasExamples || slices.ContainsFunc(p.topics, func(t topic) bool { return t.tier == productBehaviour && t.worth >= bestWorth+breadth }) {
		return nil
	}
	p.hasExamples = true
	functions, err := p.citables(ctx)
	if err != nil || len(functions) == 0 {
		return err
	}
	tests, err := p.change.Tests(ctx, maxTestFiles)
	if err != nil {
		return err
	}
	focus := focusOn(functions)
	if len(tests) > 0 {
		focus.Summary = p.summary(ctx)
	}
	for _, d := range tests {
		compared, err := p.comparisons(ctx, d)
		if err != nil {
			return err
		}
		for _, c := range p.examples(compared[0], focus) {
			words := wordsOf(c.Source)
			fn := slices.MaxFunc(functions, func(a, b citable) int { return a.shares(words) - b.shares(words) })
			if c.Worth >= soundWorth {
				c.Worth += breadth
			}
			p.add(&edit{path: fn.Path}, []topic{p.exampleTopic(c.Candidate, fn.Cite)}, risk.Product, productBehaviour, testBehaviour, fn.risk/5)
		}
	}
	return nil
}

// breadth is what a sound example gains for taking in all of a large change, where a computed question is about a few lines of it.
func (p *plan) breadth() int {
	const freeLines, linesPerPoint, most = 50, 6, 24
	lines := 0
	for _, f := range p.change.Files() {
		lines += f.Added + f.Deleted
	}
	return min(max(0, lines-freeLines)/linesPerPoint, most)
}

// summary returns the first lines of the change's latest messages. Questions can do without them.
func (p *plan) summary(ctx context.Context) (lines string) {
	messages, _ := p.change.Messages(ctx, maxMessages)
	for _, message := range messages {
		subject, _, _ := strings.Cut(message, "\n")
		lines += subject + "\n"
	}
	return lines
}

func focusOn(functions []citable) (focus behaviour.Focus) {
	for _, fn := range functions {
		focus.Changed, focus.Cited = focus.Changed+fn.Changed, focus.Cited+fn.Cited+"\n"
		focus.Names = append(focus.Names, fn.name)
	}
	return focus
}

func (p *plan) examples(c comparison, focus behaviour.Focus) (found []behaviour.ExampleCandidate) {
	defer p.survive(c.now.Path)
	if in, ok := c.input(); ok {
		found = behaviour.Examples(in, focus)
	}
	return found[:min(len(found), examplesPerFile)]
}

// exampleTopic sets an example beside some code. All examples share one subject and spot.
func (p *plan) exampleTopic(c behaviour.Candidate, cite quiz.Cite) topic {
	uncited := c.Make
	c.Make = func(seed uint64) (quiz.Question, bool) {
		q, ok := uncited(seed)
		q.Cites = []quiz.Cite{cite}
		return q, ok
	}
	t := p.behaviourTopic(cite.Path, c)
	t.subject, t.spot = c.Kind, c.Kind
	return t
}

// A citable is a changed function of the product, which could stand beside an example.
type citable struct {
	quiz.Cite
	name string
	risk int
	behaviour.Focus
	// words are those of its cited lines.
	words map[string]bool
}

// citables cites the riskiest functions: whole, or else from their first changed line on.
func (p *plan) citables(ctx context.Context) (found []citable, err error) {
	for _, fn := range p.ranking.Functions {
		if len(found) == maxCitable || fn.Role != risk.Product || fn.After == nil || code.IsPeripheral(fn.Path) {
			continue
		}
		d, err := p.change.Diff(ctx, fn.Path)
		if err != nil {
			return nil, err
		}
		cite := quiz.Cite{Path: fn.Path, Start: fn.Line, End: fn.EndLine}
		changed := slices.DeleteFunc(slices.Clone(d.NewChanged), func(line int) bool { return line < fn.Line || line > fn.EndLine })
		if len(changed) > 0 && cite.End-cite.Start >= maxCited {
			cite.Start, cite.End = changed[0], min(changed[len(changed)-1], changed[0]+maxCited-1)
		}
		cited := linesIn(d.NewText, risk.Span{Line: cite.Start, EndLine: cite.End})
		focus, lines := behaviour.Focus{Cited: cited}, strings.Split(d.NewText, "\n")
		for _, line := range changed {
			focus.Changed += lines[line-1] + "\n"
		}
		found = append(found, citable{cite, code.LastName(fn.Name), fn.Risk, focus, wordsOf(cited)})
	}
	return found, nil
}

// shares counts the words that a function has in common with an example, its name's most.
func (c citable) shares(words map[string]bool) (n int) {
	named := wordsOf(c.name)
	for word := range words {
		if named[word] {
			n += 4
		} else if c.words[word] {
			n++
		}
	}
	return n
}

var wordPart = lazy.Regexp(`[A-Z]?[a-z]{2,}|[A-Z]{3,}`)

func wordsOf(source string) map[string]bool {
	words := map[string]bool{}
	for _, word := range wordPart().FindAllString(source, -1) {
		words[strings.ToLower(word)] = true
	}
	return words
}
