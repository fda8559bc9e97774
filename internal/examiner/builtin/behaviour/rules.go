package behaviour

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Where a case would only spell out a branch's own test, a rule makes the reader weigh all the
// ways through the code: "X runs only if A", "If A, X always runs".

const (
	// claimsAsked make one question.
	claimsAsked = 4
	// maxMapped regions of a file are searched for rules, and maxRuled changes asked about.
	maxMapped, maxRuled = 16, 3
	// ruleShare is the percentage of its worth that a rule has beside other questions. Even a fine one
	// is found worth asking about as often as a dull question with cases.
	ruleShare = 40
)

// A chart is a region with all its routes, and what could be claimed of them.
type chart struct {
	*region
	*route.Map
	// names has the words for each point that a claim can name without doubt.
	names map[*route.Point]phrase
	// claims has the most interesting first.
	claims []claim
	worth  int
}

// rules asks which general claims about the changed code are true.
func (c *change) rules(regions []*region) (found []Candidate) {
	var charts []*chart
	var seen []string
	for _, r := range regions {
		if lines := span(r.after); len(seen) < maxMapped && r.hasRules() && !slices.Contains(seen, lines) {
			seen = append(seen, lines)
			if ch := r.chart(); ch != nil && ch.worth >= lastResort {
				charts = append(charts, ch)
			}
		}
	}
	slices.SortStableFunc(charts, func(a, b *chart) int { return cmp.Compare(b.worth, a.worth) })
	for i, ch := range charts {
		if len(found) < maxRuled && !slices.ContainsFunc(charts[:i], ch.sharesLinesWith) {
			found = append(found, Candidate{
				Topic: ch.topic("rules"), Kind: Rule, Function: ch.function, Line: ch.line, OldLine: ch.oldLine(), Worth: ch.worth * ruleShare / 100, Make: ch.ask,
			})
		}
	}
	return found
}

func (ch *chart) sharesLinesWith(other *chart) bool {
	a, b := ch.cite(ch.after.Code, false), other.cite(other.after.Code, false)
	return a.Start <= b.End && b.Start <= a.End
}

// hasRules reports whether a region is one run of a function's statements, with some logic of the edit's.
// Claims about failures need the calls that fail in view.
func (r *region) hasRules() bool {
	return !r.after.IsCondition && r.after.Leads == 0 && r.closure == nil && r.scope.Is(ir.Func) && r.touchesLogic() &&
		!r.picksWording() && !r.isBoilerplateFunction() && r.results == nil && !r.after.TestsRelatedTypes()
}

// explore finds a region's claims. It returns nil if the code cannot be followed, or only goes two ways.
func (r *region) explore() *chart {
	m := route.Explore(route.Code{Side: r.after, Lang: r.lang, Function: r.scope, Answers: r.returnsTest()})
	if m == nil || len(m.Routes) < 3 {
		return nil
	}
	ch := &chart{region: r, Map: m}
	ch.namePoints()
	ch.gatherClaims()
	return ch
}

// chart returns nil if there is too little to claim.
func (r *region) chart() *chart {
	if ch := r.explore(); ch != nil {
		if hand := ch.spread(nil); hand != nil {
			ch.worth = ch.rate(hand)
			return ch
		}
	}
	return nil
}

// rate says what a question is worth. It is good if it weighs several of the edit's tests against
// each other, and poor if it is a truth table of one, or about what the edit left alone.
func (ch *chart) rate(hand spread) int {
	interest, own, conditions := 0, map[*route.Point]bool{}, map[*ir.Node]bool{}
	for i, c := range hand {
		if interest += c.interest - c.repeats(hand[:i]); ch.isOwnPoint(c.crux) {
			own[c.crux], conditions[c.crux.Condition] = true, true
		}
	}
	size := lines(ch.after.Code)
	worth := [...]int{0, 28, 42, 44, 44}[len(own)] + min(interest, 150)/10 - max(0, size-2*shortRegion+8)/3
	if len(conditions) > 1 {
		worth += 4
	} else if size < 6 {
		worth -= 14
	}
	if size < 6 && slices.ContainsFunc(ch.workedOut(), hand[0].crux.Condition.Holds) {
		worth -= 10 // a case makes the reader work out what a claim takes as given
	}
	return worth
}

// A spread is the claims of one question.
type spread []claim

// keys returns those that it could be given, as bit masks. A claim whose event happens can be
// worded to be true or false.
func (s spread) keys() (masks []uint) {
	least, most := 0, 0
	for _, c := range s {
		if c.event().Is {
			most++
		} else if !c.isPossible() {
			least, most = least+1, most+1
		}
	}
	for mask := uint(1); mask < 1<<claimsAsked-1; mask++ {
		if n := bits.OnesCount(mask); least <= n && n <= most {
			masks = append(masks, mask)
		}
	}
	return masks
}

// isFair reports whether a spread is hard to guess: it has enough keys, and is about some things
// that can be and some that cannot.
func (s spread) isFair() bool {
	return len(s.keys()) >= minAnswers && slices.ContainsFunc(s, func(c claim) bool { return c.isPossible() != s[0].isPossible() })
}

// spread picks claims that are interesting and unlike each other, or returns nil. With
// randomness it picks others among those that are nearly as good.
func (ch *chart) spread(rng *rand.Rand) (picked spread) {
	rest := slices.Clone(ch.claims)
	for i := 0; rng != nil && i < len(rest); i++ {
		rest[i].interest += rng.IntN(16)
	}
	for len(picked) < claimsAsked {
		if len(picked) == claimsAsked-1 {
			rest = slices.DeleteFunc(rest, func(c claim) bool { return !append(slices.Clip(picked), c).isFair() })
		}
		if len(rest) == 0 {
			return nil
		}
		next := slices.MaxFunc(rest, func(a, b claim) int { return a.interest - a.repeats(picked) - b.interest + b.repeats(picked) })
		picked, rest = append(picked, next), slices.DeleteFunc(rest, next.restates)
	}
	return picked
}

// ask draws the key first, and then fills each place with a claim that is true or false as that needs.
func (ch *chart) ask(seed uint64) (quiz.Question, bool) {
	rng := rand.New(rand.NewPCG(seed, ch.sum()))
	rest := ch.spread(rng)
	if rest == nil {
		rest = ch.spread(nil)
	}
	keys := rest.keys()
	key, placed := keys[rng.IntN(len(keys))], make(spread, claimsAsked)
	rest = shuffled(rng, rest)
	slices.SortStableFunc(rest, func(a, b claim) int { return strings.Compare(fmt.Sprint(a.event().Is), fmt.Sprint(b.event().Is)) })
	places := rng.Perm(claimsAsked)
	for _, c := range rest {
		i := slices.IndexFunc(places, func(at int) bool { return c.event().Is || key>>at&1 == 0 == c.isPossible() })
		placed[places[i]] = c
		places = slices.Delete(places, i, i+1)
	}
	q := quiz.Question{
		Kind: quiz.Choices, Basis: quiz.Behaviour, Topic: ch.topic("rules"), Path: ch.path, Prompt: ch.prompt(),
		Cites: append([]quiz.Cite{ch.cite(ch.after.Code, false)}, ch.predicateCites()...),
	}
	var told []string
	for i, c := range placed {
		isTrue := key>>i&1 == 1
		if isTrue {
			q.Key.Choices = append(q.Key.Choices, i)
		}
		q.Choices = append(q.Choices, ch.word(c, isTrue != c.isPossible()))
		told = append(told, fmt.Sprintf("%s: %t\n  %s", q.Choices[i], isTrue, ch.explain(c)))
	}
	q.Key.Explanation = strings.Join(told, "\n")
	return q, true
}

func (ch *chart) prompt() string {
	where := span(ch.after)
	if name := quote(walk.Shorten(ch.function, 40)); ch.whole {
		where = name + ", " + where
	} else if ch.function != "" && ch.scope.Name == "" {
		where += " of a closure in " + name
	} else if ch.function != "" {
		where += " of " + name
	}
	if ch.looped {
		where = "one round of " + where
	}
	assumed := "Inputs, and what calls return, can be anything."
	if does, _ := walk.Rejects(ch.lang); walk.Raises(ch.lang) {
		assumed += "\nNo call " + does + ch.butForChecks() + " unless a claim says so."
	} else {
		assumed += " No call panics."
	}
	if slices.ContainsFunc(ch.Points, ch.isOverwritten) {
		assumed += "\nEach value is as it stands when the code tests it."
	}
	return "Take " + where + ch.withPredicates() + ".\n" + assumed + "\nSelect every claim that is true."
}

func (ch *chart) butForChecks() string {
	for n := range ir.Own(ch.after.Code...) {
		if n.Is(ir.Assert) && ch.lang != code.Python {
			return ", but for a check that fails,"
		}
	}
	return ""
}

// isOverwritten reports whether a claim can name a test of something that the lines below it assign.
func (ch *chart) isOverwritten(p *route.Point) bool {
	if _, isNamed := ch.names[p]; !isNamed || !p.IsTest() || p.Kind == route.Fails {
		return false
	}
	return ir.Any(ir.Own(ch.after.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Assign) && !n.Declares() && n.Line >= p.Node.End && walk.Mentions(p.Node.Text, n.Kid(0).Text)
	})
}
