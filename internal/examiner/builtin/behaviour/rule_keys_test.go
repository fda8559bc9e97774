package behaviour

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/route"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// TestRulesAgreeWithTheRealToolchains runs the lines of a question on many inputs, and holds
// every claim that could be asked against what happened. What is said never to be must not be
// seen. Half of the programs have only plain tests, and there every input that matters is
// tried: what is said to be possible must then be seen, too.
func TestRulesAgreeWithTheRealToolchains(t *testing.T) {
	inEachLanguage(t, func(b *bench, extension string, seed uint64, count int) {
		claims, both := 0, 0
		grammars := []grammar{b.grammar, withPlainTests(b.grammar)}
		for s := seed; claims < claimsAsked*count; s++ {
			p := newProgram(grammars[s%2], s, "")
			regions := readChange(inputOf(b.t, "f."+extension, "", p.source())).regions()
			regions = slices.DeleteFunc(regions, func(r *region) bool { return !r.hasRules() })
			if len(regions) == 0 {
				continue
			}
			if ch := regions[b.rng.IntN(len(regions))].chart(); ch != nil {
				checked, isWhole := b.addRules(ch, p, s%2 == 1)
				if claims += checked; isWhole {
					both += checked
				}
			}
		}
		b.run()
		wrong := b.check()
		b.t.Logf("%d claims in %d questions, %d on every input, %d runs, %d wrong keys", claims, len(b.checks), both, len(b.cases), wrong)
	})
}

var plainTest = regexp.MustCompile(`^(a \{CMP\} \{I0\}|(!|not )?(flag|xs|p)|cfg\.strict|ready\(\)|p (\{EQ\}|is) (nil|null|None|undefined)|` +
	`p (!= (nil|null) &&|is not None and) \*?p \{CMP\} \{N\}|p\.is_some\(\)|xs\.is_empty\(\)|s\.isEmpty\(\)|\{S\} \{EQ\} \{W\}|\{S\}\.equals\(\{W\}\))$`)

func withPlainTests(g grammar) grammar {
	plain := maps.Clone(g)
	tests := slices.DeleteFunc(strings.Split(g["B0"], "\n"), func(test string) bool { return !plainTest.MatchString(test) })
	plain["B0"], plain["I"], plain["I0"], plain["N"], plain["S"], plain["W"] = strings.Join(tests, "\n"), "{I0}", "{N}\n{N}\nb", "0\n1\n2", "s", `"a"`
	return plain
}

// around has the numbers of the plain tests, and one to either side.
var around = []string{"-1", "0", "1", "2", "3"}

// inputValues are tried for each input that some lines mention.
var inputValues = map[string][]string{
	"a": {"-1", "0", "1", "2", "3", "4", "5"}, "b": {"-2", "0", "1", "2", "3", "6"}, "n": {"0", "3"}, "k": {"0", "3"},
	"x": around, "v": around, "w": around, "s": {"", "a", "ab", " A-b"}, "t": {"", "a"}, "p": append([]string{"null"}, around...),
	"xs": {"", "0", "1", "2", "9", "-9", "3 0"}, "flag": {"true", "false"}, "strict": {"true", "false"}, "ready": {"true", "false"},
	"limit": {"0", "2"}, "size": {"0", "2"}, "load": around, "take": around, "weight": around,
	"more": {"", "true", "true true"}, "box": {"other", "int", "bool", "string", "null"},
}

const maxGrid = 1200

// grid returns inputs for some code, and whether they are all that there are.
func (b *bench) grid(ch *chart) (lines []map[string]string, isWhole bool) {
	source, axes, size := sourceOf(ch.after), map[string][]string{"fails": {""}}, 1
	for name, values := range inputValues {
		if walk.Mentions(source, name) {
			axes[name] = values
		}
	}
	if ch.lang.IsScript() && axes["p"] != nil {
		axes["p"] = append([]string{"undefined"}, axes["p"]...)
	}
	if ch.lang == code.Python && axes["p"] != nil {
		axes["p"] = append([]string{`""`}, axes["p"]...) // falsy, and neither None nor 0
	}
	for _, p := range ch.Points {
		if failure := failureOf(p); failure != "" && !slices.Contains(axes["fails"], failure) {
			axes["fails"] = append(axes["fails"], failure)
		}
	}
	for _, values := range axes {
		size = min(size*len(values), 1<<30)
	}
	for i := range min(size, maxGrid) {
		if size > maxGrid {
			i = b.rng.IntN(size)
		}
		line := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(axes)) {
			line[name], i = axes[name][i%len(axes[name])], i/len(axes[name])
		}
		lines = append(lines, line)
	}
	return lines, size <= maxGrid && axes["box"] == nil
}

// failureOf returns the callee and the class of a failure that the harness can bring about, or "".
func failureOf(p *route.Point) string {
	if p.Kind != route.Fails || !walk.Mentions("save charge send load notify notifyUser unlock audit", p.Node.Kid(0).Text) {
		return ""
	}
	return p.Node.Kid(0).Text + " " + p.Raises
}

func (b *bench) inputLine(values map[string]string) string {
	line := b.inputs("0", nil)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name]; name {
		case "fails":
			callee, class, _ := strings.Cut(value, " ")
			line += "fails=" + callee + "\traises=" + class + "\t"
		case "weight":
			for _, item := range strings.Fields("0 1 2 3 9 -9") {
				line += "weight(" + item + ")=" + value + "\t"
			}
		case "p":
			line += "p=" + value + "\texact p=" + value + "\t"
		default:
			line += name + "=" + value + "\t"
		}
	}
	return line
}

// An outing is one run of a question's lines, and of each of its tests on the same inputs.
type outing struct {
	inputs map[string]string
	log    []string
	tests  map[*route.Point][]string
}

// addRules plans the runs for the claims of a chart that the harness can observe, and counts those.
func (b *bench) addRules(ch *chart, p *program, isPlain bool) (checked int, isWhole bool) {
	claims := slices.DeleteFunc(slices.Clone(ch.claims), func(c claim) bool {
		return slices.ContainsFunc(c.facts, func(f route.Fact) bool { return !isObservable(ch, f.Point) })
	})
	q, _ := ch.ask(p.seed)
	pieces, tests := []int{b.piece(p, ch.after, q.Cites[0])}, []*route.Point{}
	for _, t := range ch.Points {
		if t.Kind == route.Holds && slices.ContainsFunc(claims, func(c claim) bool { return c.shared(claim{facts: []route.Fact{{Point: t}}}) > 0 }) {
			tests = append(tests, t)
			pieces = append(pieces, b.piece(p, &walk.Side{Code: []*ir.Node{t.Node}, IsCondition: true}, quiz.Cite{}))
		}
	}
	grid, isWhole := b.grid(ch)
	isWhole = isWhole && isPlain
	at := len(b.cases)
	for _, inputs := range grid {
		line := b.inputLine(inputs)
		for _, id := range pieces {
			b.cases = append(b.cases, fmt.Sprint(line, "piece=", id))
		}
	}
	b.checks = append(b.checks, func() bool {
		var outings []outing
		for i, inputs := range grid {
			logs := b.logs[at+i*len(pieces):]
			o := outing{inputs, logs[0], map[*route.Point][]string{}}
			for j, t := range tests {
				o.tests[t] = logs[1+j]
			}
			outings = append(outings, o)
		}
		return !slices.ContainsFunc(claims, func(c claim) bool { return !b.agrees(ch, q, c, outings, isWhole, excerpt(p, q, false)) })
	})
	return len(claims), isWhole
}

// isObservable reports whether the logs tell if a point is so. A test is tried before the
// lines run, so it must read nothing that they declare.
func isObservable(ch *chart, p *route.Point) bool {
	switch p.Kind {
	case route.Holds:
		for name := range ir.Types(&ir.Node{Kind: ir.Group, Kids: ch.after.Code}) {
			if walk.Mentions(p.Node.Text, name) {
				return false
			}
		}
		return true
	case route.Fails:
		return failureOf(p) != ""
	}
	return slices.Contains([]route.Kind{route.Runs, route.Called, route.Rejects, route.GivesTrue, route.GivesFalse}, p.Kind)
}

// agrees holds a claim against the runs, and the key of the question against the claim.
func (b *bench) agrees(ch *chart, q quiz.Question, c claim, outings []outing, isWhole bool, source string) bool {
	i := slices.IndexFunc(outings, func(o outing) bool { return o.counts(ch, c) && !slices.ContainsFunc(c.facts, o.belies) })
	if i < 0 && c.isPossible() && !isWhole {
		return true
	}
	report := fmt.Sprintf("%s\n%s\n%s", source, ch.word(c, true), ch.explain(c))
	if i >= 0 {
		report += fmt.Sprintf("\nseen with %v: %q", outings[i].inputs, outings[i].log)
	}
	for at, choice := range q.Choices {
		if never := choice == ch.word(c, true); never || choice == ch.word(c, false) {
			require.Equal(b.t, never == (i < 0), slices.Contains(q.Key.Choices, at), "%s\n%s", choice, report)
		}
	}
	return assert.Equal(b.t, c.isPossible(), i >= 0, report)
}

// counts reports whether a run is among those that a claim speaks of.
func (o outing) counts(ch *chart, c claim) bool {
	failed := slices.ContainsFunc(o.log, func(entry string) bool { return strings.HasPrefix(entry, "fail ") })
	named := slices.ContainsFunc(c.facts, func(f route.Fact) bool { return failureOf(f.Point) == o.inputs["fails"] })
	return !slices.Contains(o.log, "crash") && (!failed || named || !walk.Raises(ch.lang) && !c.isCalm)
}

func (o outing) belies(f route.Fact) bool {
	switch f.Kind {
	case route.Holds:
		return !strings.EqualFold(valueIn(o.tests[f.Point], ""), fmt.Sprint(f.Is))
	case route.Fails:
		return o.inputs["fails"] != failureOf(f.Point) || !slices.Contains(o.log, "fail "+f.Node.Kid(0).Text)
	case route.Rejects:
		return f.Is != holds(o.log, "this code returns an error")
	case route.GivesTrue, route.GivesFalse:
		return f.Is != strings.EqualFold(valueIn(o.log, ""), fmt.Sprint(f.Kind == route.GivesTrue))
	case route.Called:
		if name := f.Node.Kid(0).Text; f.Node.Whole == "" || len(f.Node.Kids) == 1 {
			return f.Is != (callsIn(o.log, "`"+name+"`") > 0)
		}
	}
	return f.Is != slices.Contains(o.log, cmp.Or(walk.Event(f.Node), f.Node.Text))
}
