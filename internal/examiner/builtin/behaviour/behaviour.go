// Package behaviour writes questions about what an edit does. Their keys are
// computed by running the old and the new code on concrete values.
//
// An edit is cut into regions: short runs of statements, or single conditions,
// around what changed. Each region is run in many random worlds, and each kind
// of question looks among those runs for one on which the change matters.
package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// The kinds of question.
const (
	Boundary = "boundary"
	Trace    = "trace"
	Failure  = "failure"
	Order    = "order"
	Removed  = "removed"
	Reach    = "reach"
	Rule     = "rule"
	Example  = "example"
)

// A Candidate is one distinct thing worth asking about an edit. Two with the
// same Function and Line ask about one change in different ways.
type Candidate struct {
	// Topic is stable for the same edit.
	Topic    string
	Kind     string
	Function string
	// Line is where the change is on the new side.
	Line int
	// OldLine is a line of the code that it is compared with, or 0.
	OldLine int
	// Worth is higher for a better question, from 1 to 100.
	Worth int
	// Make writes the question. Other seeds give new values or another order. It
	// reports false if there turns out to be nothing to ask.
	Make func(seed uint64) (quiz.Question, bool)
}

// A draft is a question, and how good it is.
type draft struct {
	kind     string
	worth    int
	question quiz.Question
	sketch
}

// better returns the first of two drafts, unless the second is clearly worth more. Either may be nil.
func better(first, second *draft) *draft {
	if second != nil && (first == nil || second.worth > first.worth+2) {
		return second
	}
	return first
}

// A form is one way to ask. It returns nil if the region does not lend itself.
type form struct {
	name  string
	write func(*study) *draft
}

var forms = []form{
	{"count", askCount},
	{"changed", askChanged},
	{"kept", askKept},
	{"cases", askCases},
	{"flag", askFlag},
	{"call", askCall},
	{"results", askResults},
	{"paths", askPaths},
	{"failures", askFailures},
	{"effects", askEffects},
	{"events", askEvents},
	{"value", askValue},
	{"order", askOrder},
}

const (
	// maxRegions bounds the work for one edit, however large.
	maxRegions = 24
	// spareRegions more are tried while there is nothing to ask.
	spareRegions = 40
	// minWorth is what a question needs to be better than one about reading.
	minWorth = 10
	// lastResort is the worth of a question that should yield to nearly any other.
	lastResort = 24
	// fairWorth will do for an edit that touches no test or exit, if the key shows what it does.
	fairWorth = 30
	// enoughGood changes with a question of goodWorth end the search.
	goodWorth, enoughGood = 56, 2
	// dullness is taken from the rest, which are mostly about a refactoring or a
	// lone input, so that a risky function seldom lifts one above a good question.
	dullness = 16
	// fineWorth is what no other question about a change is likely to beat.
	fineWorth = 76
	// maxPostponed further changes are offered unseen, at postponedWorth.
	maxPostponed, postponedWorth = 6, 34
)

// Candidates returns what can be asked about an edit, best first.
func Candidates(in Input) []Candidate {
	c := readChange(in)
	if c == nil {
		return nil
	}
	piped, pipelines := c.pipelines()
	regions := slices.DeleteFunc(c.regions(), func(r *region) bool { return r.comparesFor(pipelines) })
	found, unread := findings(regions)
	all := slices.Concat(c.patterns(), distinct(found), c.rules(regions), postponed(unread, found), c.reach(), c.causes(), c.chains(), c.merges(), c.holdings(), piped)
	slices.SortStableFunc(all, func(a, b Candidate) int { return cmp.Compare(b.Worth, a.Worth) })
	return all
}

// findings tries the forms on the most promising regions. A person is waiting,
// so it leaves a change once that has a fine question, and the edit once a few
// of its changes have a good one. It returns the regions that it did not reach.
func findings(regions []*region) (found []finding, unread []*region) {
	var good []*region
	for i, r := range regions {
		if i >= maxRegions && len(found) > 0 || i >= maxRegions+spareRegions || len(good) >= enoughGood {
			return found, regions[i:]
		}
		if isSettled(r, found) {
			continue
		}
		s := newStudy(r, 0)
		for _, f := range forms {
			d := s.write(f, 0)
			if d == nil || d.worth < minWorth || d.worth < goodWorth && !r.touchesLogic() && (d.strength < moved || d.worth < fairWorth) {
				continue
			}
			if found = append(found, finding{r, f, d}); d.worth >= goodWorth && !slices.ContainsFunc(good, r.overlaps) {
				good = append(good, r)
			}
			// New code may well have a better question than its first fine one.
			if d.worth >= fineWorth && (d.style != selectCases || len(r.dropped) > 0) {
				break
			}
		}
	}
	return found, nil
}

// postponed offers further changed tests without looking at them yet. Their
// kind is the likeliest one, and Make may find that there is nothing to ask.
func postponed(unread []*region, found []finding) (out []Candidate) {
	var taken []*region
	for _, f := range found {
		taken = append(taken, f.region)
	}
	for _, r := range unread {
		if len(out) == maxPostponed || len(r.added) == 0 || slices.ContainsFunc(taken, r.overlaps) {
			continue
		}
		taken = append(taken, r)
		topic := r.topic("any")
		out = append(out, Candidate{
			Topic: topic, Kind: Boundary, Function: r.function, Line: r.line, OldLine: r.oldLine(), Worth: postponedWorth - len(out),
			Make: func(seed uint64) (quiz.Question, bool) {
				best, s := &draft{worth: minWorth}, newStudy(r, seed)
				for _, f := range forms {
					if d := s.write(f, seed); d != nil && d.worth > best.worth {
						best = d
					}
				}
				best.question.Topic = topic
				return best.question, best.kind != ""
			},
		})
	}
	return out
}

func (r *region) topic(form string) string {
	return fmt.Sprintf("%s:%s:%s:%x", r.path, form, r.function, r.sum()&0xffffffff)
}

// isSettled reports whether a region's change has been asked about well enough.
func isSettled(r *region, found []finding) bool {
	good := 0
	for _, f := range found {
		if f.worth >= goodWorth && f.region.overlaps(r) {
			if good++; f.worth >= fineWorth || good == 3 {
				return true
			}
		}
	}
	return false
}

// A finding is a form that suits a region.
type finding struct {
	region *region
	form   form
	*draft
}

// distinct keeps the best question of each form about each change. Further
// forms about the same change count for less.
func distinct(found []finding) []Candidate {
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.worth, a.worth) })
	var kept []finding
	var out []Candidate
	for _, f := range found {
		overlaps := func(k finding) bool { return k.region.overlaps(f.region) }
		if slices.ContainsFunc(kept, func(k finding) bool { return overlaps(k) && k.form.name == f.form.name }) {
			continue
		}
		c := f.candidate()
		if f.worth < goodWorth {
			c.Worth = max(1, c.Worth-dullness)
		}
		if i := slices.IndexFunc(kept, overlaps); i >= 0 {
			c.Worth, c.Line = max(1, c.Worth-25), out[i].Line
		}
		kept, out = append(kept, f), append(out, c)
	}
	return out
}

func (f finding) candidate() Candidate {
	r := f.region
	topic := r.topic(f.form.name)
	return Candidate{
		Topic: topic, Kind: f.kind, Function: r.function, Line: r.line, OldLine: r.oldLine(), Worth: min(f.worth, 100),
		Make: func(seed uint64) (quiz.Question, bool) {
			q := f.remake(seed)
			q.Topic = topic
			return q, true
		},
	}
}

// remake writes a finding's question afresh. If new values give nothing nearly
// as good, it shuffles the question that was found.
func (f finding) remake(seed uint64) quiz.Question {
	for try := range uint64(8) {
		mixed := (seed+1)*0x9e3779b97f4a7c15 + try
		if d := newStudy(f.region, mixed).write(f.form, mixed); d != nil && d.kind == f.kind && d.worth >= f.worth-6-int(2*try) {
			return d.question
		}
	}
	return reshuffle(f.question, rand.New(rand.NewPCG(seed, 0)))
}
