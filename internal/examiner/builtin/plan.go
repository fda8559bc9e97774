package builtin

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A topic is one distinct thing worth asking.
type topic struct {
	// id is the same whenever the edit is. It starts with the kind.
	id, path string
	// subject is the function or file that the topic is about. Topics that ask
	// about one change in different ways share their spot too.
	subject, spot string
	tier          tier
	worth         int
	// write makes a question. Variant counts up as the topic is asked again.
	write func(rng *rand.Rand, variant int) (quiz.Question, bool)
}

// The kinds of question that this package writes itself.
const (
	kindSettings = "settings"
	kindReading  = "reading"
	kindNature   = "nature"
)

// topicID holds no code, since topics are stored and may be logged.
func topicID(kind, path, detail string) string {
	return fmt.Sprintf("%s %08x", kind, crc32.ChecksumIEEE([]byte(path+"\x00"+detail)))
}

// A tier orders topics before their worth does.
type tier int

const (
	productBehaviour tier = iota
	productSettings
	productReading
	testBehaviour
	productNature // of an edit that has no line to read
	testReading
	leftovers
)

const (
	// One widening of a plan reads at most this many files, or stops after this
	// many bytes.
	filesPerStep = 16
	bytesPerStep = 600 << 10
	// It stops after fewFiles if they gave enough topics, and sooner if those
	// are each worth goodWorth.
	fewFiles  = 4
	goodWorth = 60
	// fineWorth is what a question about a test needs.
	fineWorth = 76
	// bestWorth is what no example from the change's tests is likely to beat.
	bestWorth = 88
	// filesAbreast are studied side by side. It is fixed, so that the questions
	// do not depend on the number of processors.
	filesAbreast = 2
	// maxFiles is where the search for new topics ends, and variants begin.
	maxFiles = 200
)

// A plan finds topics file by file, in order of risk, as far as they are needed.
type plan struct {
	change  *evidence.Change
	ranking *risk.Ranking
	// edited has the last names of the ranking's functions that were there before.
	edited map[string]bool
	// literals reads those that the change adds to its tests, once.
	literals func() []walk.Literal
	read     int // files of the ranking
	topics   []topic
	// unread holds the edits whose lines have not yet been weighed for reading.
	unread []*edit
	// hasExamples is set once the change's tests have been searched for examples.
	hasExamples bool

	mu     sync.Mutex // guards faults while files are studied
	faults []error
}

// widen reads more files, and reports whether there are more still.
func (p *plan) widen(ctx context.Context, b *batch) (more bool, err error) {
	if p.ranking == nil {
		ranking, err := risk.Rank(ctx, p.change)
		if err != nil {
			return false, err
		}
		p.ranking, p.edited = &ranking, map[string]bool{}
		for _, fn := range ranking.Functions {
			if fn.Role == risk.Product && fn.Before != nil && fn.After != nil {
				p.edited[code.LastName(fn.Name)] = true
			}
		}
	}
	if p.literals == nil {
		// They may first be needed after this call, when a question is written.
		p.literals = sync.OnceValue(func() []walk.Literal { return p.testLiterals(context.WithoutCancel(ctx)) })
	}
	files := p.ranking.Files[:min(len(p.ranking.Files), maxFiles)]
	for step, bytes := 0, 0; p.read < len(files) && step < filesPerStep && bytes < bytesPerStep; {
		next := files[p.read:min(p.read+filesAbreast, len(files))]
		if next[0].Role != next[len(next)-1].Role {
			next = next[:1]
		}
		if p.suffices(b) || step > 0 && next[0].Role != risk.Product && p.hasProductLines() {
			break
		}
		edits, err := p.study(ctx, next)
		if err != nil {
			return false, err
		}
		for _, e := range edits {
			p.admit(e)
			p.read, step, bytes = p.read+1, step+1, bytes+len(e.before)+len(e.after)
		}
	}
	return p.read < len(files), p.addExamples(ctx)
}

// testLiterals returns the texts on the lines that the change adds to its tests. Questions
// can do without them, so tests that cannot be read have none.
func (p *plan) testLiterals(ctx context.Context) (found []walk.Literal) {
	tests, _ := p.change.Tests(ctx, maxTestFiles)
	for _, d := range tests {
		added := d.NewChanged
		if !code.IsTestFile(d.Path) {
			product, _, _ := strings.Cut(d.NewText, "#[cfg(test)]")
			first, _ := slices.BinarySearch(added, strings.Count(product, "\n")+2)
			added = added[first:]
		}
		found = append(found, behaviour.LiteralsIn(d.NewText, added)...)
	}
	return found
}

func (p *plan) hasProductLines() bool {
	return slices.ContainsFunc(p.ranking.Files[:p.read], func(ranked risk.File) bool {
		f, _ := p.change.File(ranked.Path)
		return ranked.Role == risk.Product && f.Added+f.Deleted > 0
	})
}

// better returns the topics that need the change to be understood. Those about
// tests count only if no line of the product changed.
func (p *plan) better() []topic {
	hasProduct := p.hasProductLines()
	return slices.DeleteFunc(slices.Clone(p.topics), func(t topic) bool {
		return t.tier > productSettings && (t.tier != testBehaviour || hasProduct)
	})
}

// all adds the topics that only make the person look, which most checks never need.
func (p *plan) all() []topic {
	for _, e := range p.unread {
		reading := readingTopics(e)
		p.add(e, reading, e.rank.Role, productReading, testReading, e.rank.Risk/10)
		if len(reading) == 0 {
			p.add(e, []topic{natureTopic(e)}, e.rank.Role, productNature, leftovers, e.rank.Risk)
		}
	}
	p.unread = nil
	return p.topics
}

// survive, when deferred, turns a panic into a fault.
func (p *plan) survive(path string) {
	if cause := recover(); cause != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.faults = append(p.faults, fmt.Errorf("%s: %v\n%s", path, cause, debug.Stack()))
	}
}

// suffices reports whether the batch has enough places in product code to ask about.
func (p *plan) suffices(b *batch) bool {
	spots := map[string]bool{}
	for _, t := range p.topics {
		if t.tier == productBehaviour && b.inRound[t.id] == 0 && !b.barren[t.id] && (p.read >= fewFiles || t.worth >= goodWorth) {
			spots[t.spot] = true
		}
	}
	return len(spots) >= b.Count
}

// study reads files side by side, and finds what can be asked of their behaviour.
func (p *plan) study(ctx context.Context, files []risk.File) ([]*edit, error) {
	edits, errs := make([]*edit, len(files)), make([]error, len(files))
	var wg sync.WaitGroup
	for i, file := range files {
		wg.Go(func() {
			d, err := p.change.Diff(ctx, file.Path)
			if errs[i] = cmp.Or(err, ctx.Err()); errs[i] != nil {
				return
			}
			edits[i] = newEdit(d)
			if edits[i].rank = file; file.Role != risk.Generated {
				edits[i].candidates, errs[i] = p.candidatesIn(ctx, d)
			}
		})
	}
	wg.Wait()
	return edits, cmp.Or(errs...)
}

// admit adds an edit's behaviour and settings topics.
func (p *plan) admit(e *edit) {
	p.unread = append(p.unread, e)
	for _, fn := range p.ranking.Functions {
		if fn.Path == e.path {
			e.functions = append(e.functions, fn)
		}
	}
	peripheral := code.IsPeripheral(e.path)
	for _, c := range e.candidates {
		if peripheral {
			c.Worth /= 2
		}
		fn, _ := e.functionAt(c.Line)
		// A test is asked about only if the question is a good one, or the test got weaker.
		if role := cmp.Or(fn.Role, e.rank.Role); role == risk.Product || c.Worth >= fineWorth || c.Kind == behaviour.Removed {
			p.add(e, []topic{p.behaviourTopic(e.path, c)}, role, productBehaviour, testBehaviour, fn.Risk/5)
		}
	}
	p.add(e, settingsTopics(e), e.rank.Role, productSettings, testReading, e.rank.Risk/3)
}

// add puts topics in their place: by the tier for their role, then by their
// worth with a bonus for risk.
func (p *plan) add(e *edit, found []topic, role risk.Role, product, test tier, bonus int) {
	for _, t := range found {
		t.tier = map[risk.Role]tier{risk.Product: product, risk.Test: test, risk.Generated: leftovers}[role]
		t.path, t.subject, t.worth = e.path, e.path+" "+t.subject, t.worth+bonus
		p.topics = append(p.topics, t)
	}
	slices.SortStableFunc(p.topics, func(x, y topic) int { return cmp.Or(cmp.Compare(x.tier, y.tier), y.worth-x.worth) })
}

func (p *plan) behaviourTopic(path string, c behaviour.Candidate) topic {
	return topic{
		id: topicID(c.Kind, path, c.Topic), subject: c.Function, spot: fmt.Sprint(path, ":", c.Line), worth: c.Worth,
		write: func(rng *rand.Rand, _ int) (quiz.Question, bool) {
			defer p.survive(path)
			return c.Make(rng.Uint64())
		},
	}
}

// TouchesLogic reports whether a change adds or alters a condition, an exit or
// error handling outside its tests. Such a change should get a behaviour question.
func TouchesLogic(ctx context.Context, change *evidence.Change) (bool, error) {
	for _, f := range change.Files() {
		if code.LanguageOf(f.Path) == "" || code.ServesTests(f.Path) {
			continue
		}
		d, err := change.Diff(ctx, f.Path)
		if err != nil {
			return false, err
		}
		if in, ok := asItStands(d).input(); ok && behaviour.TouchesLogic(in) {
			return true, nil
		}
	}
	return false, nil
}
