package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/assertion"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// What of a test fits beside code on a terminal of 80 by 24.
const (
	maxSetUpLines = 6
	// spareLines more are free for each case that a question has fewer than three.
	spareLines = 2
	lineWidth  = 76
	// maxExampleWidth is two rows.
	maxExampleWidth = 2*optionWidth - 20
)

// stage finds an example's steps, and the ways to write it. It reports false if it cannot be shown.
func (e *example) stage(scene assertion.Scene, namesakes []*ir.Node) (ok bool) {
	if e.steps, ok = scene.SetUp(e.Assertion); !ok {
		return false
	}
	for _, helper := range namesakes {
		if e.calls(helper.Name) && !slices.Contains(e.steps, helper) {
			if e.steps = slices.Insert(e.steps, 0, helper); !assertion.CanShow(helper) {
				return false
			}
		}
	}
	e.texts = make([]string, len(e.steps)+1)
	text, isFolding := strings.Repeat("await ", count(e.Subject.Awaited))+e.Subject.Source(), true
	for from := len(e.steps); len(text) <= maxExampleWidth; from-- {
		if e.texts[from] = text; from == 0 || assertion.IsTall(e.steps[from-1]) {
			break
		}
		step := e.steps[from-1]
		if isFolding = isFolding && e.canFold(step) && !isReadEarlier(step, e.steps[:from]); isFolding {
			text, isFolding = assertion.Replace(text, step.Kid(0).Name, step.Kid(1).Source())
		}
		if !isFolding {
			text = ir.OneLine(step.Whole) + "; " + text
		}
	}
	return e.texts[len(e.steps)] != ""
}

// convertsValue matches a declaration whose type may decide what its value is.
var convertsValue = lazy.Regexp(`^let [^=]*:|^(final )?(double|float|long|int|short|byte|char) `)

// canFold reports whether a step's value could stand in the place of its variable.
func (e example) canFold(step *ir.Node) bool {
	value := step.Kid(1)
	return namedBy(step) != "" && namedBy(step) != e.Outcome && value.Is(ir.Call, ir.New, ir.String, ir.List, ir.Record, ir.Member, ir.Index) &&
		!value.Awaited && !assertion.IsCast(value) && !convertsValue().MatchString(step.Whole) && strings.HasSuffix(strings.TrimSpace(strings.TrimSuffix(step.Whole, value.Text)), "=") // a cast would be lost
}

// isReadEarlier reports whether a function in a step, or in one above it, reads that step's variable.
func isReadEarlier(step *ir.Node, above []*ir.Node) bool {
	return slices.ContainsFunc(above, func(other *ir.Node) bool {
		if other == step {
			other = step.Kid(1)
		}
		return other.Has(ir.Func) && slices.Contains(assertion.Words(other.Text), namedBy(step))
	})
}

// namedBy returns the one variable that a step gives a value to, if it does nothing else.
func namedBy(step *ir.Node) string {
	if names := assertion.Declared(step); len(names) == 1 && step.Kid(0).Is(ir.Name) && (step.Declares() || step.Name == "=") {
		return names[0]
	}
	return ""
}

// source returns all the code of an example.
func (e example) source() string {
	var b strings.Builder
	for _, step := range e.steps {
		b.WriteString(ir.OneLine(step.Whole) + "\n")
	}
	return b.String() + e.texts[len(e.steps)]
}

// readsUnseen reports whether an example reads a variable of its file that its steps
// give no value.
func (e example) readsUnseen(bindings map[string]int, tools []string) (unseen bool) {
	shown := &ir.Node{Kind: ir.Group, Kids: append(slices.Clip(e.steps), e.Subject)}
	given, callee := ir.Bindings(shown), &ir.Node{}
	shown.Walk(func(n *ir.Node) bool {
		if n.Is(ir.Call) {
			callee = n.Kid(0)
		}
		unseen = unseen || n != callee && n.Is(ir.Name) && ir.IsVariable(n.Name) && n.Name != "_" && bindings[n.Name] > 0 && given[n.Name] == 0 && !slices.Contains(tools, n.Name) ||
			n.Declares() && n.Kid(1) == nil
		return !unseen
	})
	return unseen
}

// calls reports whether an example calls a function by a bare name.
func (e example) calls(name string) bool {
	return ir.Any(ir.Own(append(slices.Clip(e.steps), e.Subject)...), func(n *ir.Node) bool {
		return n.Is(ir.Call) && n.Kid(0).Is(ir.Name) && n.Kid(0).Name == name
	})
}

// A layout is some examples as a question shows them: what they share above, and the rest in each case.
type layout struct {
	setUp []*ir.Node
	texts []string
	// idle counts the steps of the set-up that some case does not need.
	idle int
}

// layOut reports false if no set-up can serve all of some examples, or there is no room for it,
// or a secret was taken out of it.
func layOut(cases []example) (l layout, ok bool) {
	var shares [][]*ir.Node
	for _, e := range cases {
		from := e.splitAmong(cases)
		if from < 0 || slices.Contains(l.texts, e.texts[from]+e.claim) {
			return l, false
		}
		l.texts, shares = append(l.texts, e.texts[from]+e.claim), append(shares, e.steps[:from])
	}
	for _, step := range slices.SortedStableFunc(slices.Values(slices.Concat(shares...)), func(a, b *ir.Node) int { return a.Line - b.Line }) {
		if !slices.ContainsFunc(l.setUp, sameStep(step)) {
			l.setUp, l.idle = append(l.setUp, step), l.idle+count(takers(step, cases) < len(cases))
		}
	}
	for i, share := range shares {
		if !l.serves(share, l.texts[i]) {
			return l, false
		}
	}
	return l, len(l.lines()) <= maxSetUpLines+spareLines*max(0, maxTypedCases-len(cases)) && !strings.Contains(l.source(), "REDACTED")
}

// serves reports whether the set-up has an example's share of steps in their order, and besides
// only declares names that the example does not use, without disturbing those that it does.
func (l layout) serves(share []*ir.Node, text string) bool {
	var objects []string
	for _, step := range share {
		if text += "\n" + step.Whole; assertion.HoldsObject(step) {
			objects = append(objects, ir.Names(step.Kid(0))...)
		}
	}
	words := assertion.Words(text)
	for _, step := range l.setUp {
		isUsed := func(name string) bool { return slices.Contains(words, name) }
		isDisturbed := func(name string) bool { return assertion.Disturbs(step, name, text) }
		if len(share) > 0 && sameStep(step)(share[0]) {
			share = share[1:]
		} else if !assertion.OnlyDeclares(step) || slices.ContainsFunc(assertion.Declared(step), isUsed) || slices.ContainsFunc(objects, isDisturbed) {
			return false
		}
	}
	return len(share) == 0
}

// splitAmong returns how many of an example's steps go into the set-up of some cases, or -1. A
// step that may change something is there only if all of them take it.
func (e example) splitAmong(cases []example) (from int) {
	limit := slices.IndexFunc(e.steps, func(step *ir.Node) bool { return !assertion.OnlyDeclares(step) && takers(step, cases) < len(cases) })
	if limit < 0 {
		limit = len(e.steps)
	}
	for i, step := range e.steps[:limit] {
		if takers(step, cases) > 1 {
			from = i + 1
		}
	}
	if skip := slices.IndexFunc(e.texts[from:limit+1], func(text string) bool { return text != "" }); skip >= 0 {
		return from + skip
	}
	return -1
}

// sameStep matches a step, and a declaration that reads the same in another test.
func sameStep(step *ir.Node) func(*ir.Node) bool {
	return func(other *ir.Node) bool {
		return other == step || other.Sum == step.Sum && step.Declares() && assertion.OnlyDeclares(step)
	}
}

func takers(step *ir.Node, cases []example) (n int) {
	for _, e := range cases {
		if slices.ContainsFunc(e.steps, sameStep(step)) {
			n++
		}
	}
	return n
}

// lines returns the rows of the set-up, of which one that wraps is followed by empty ones. Where
// room is short, steps share a row.
func (l layout) lines() (rows []string) {
	for _, isTight := range []bool{false, true} {
		rows = nil
		for i, step := range l.setUp {
			texts, last := assertion.Lines(step), len(rows)-1
			if isTight && last >= 0 && rows[last] != "" && len(rows[last]+texts[0])+len("; ") < lineWidth && !step.Has(ir.Block, ir.Func) && !assertion.IsTall(l.setUp[i-1]) {
				rows[last], texts = rows[last]+"; "+texts[0], nil
			}
			for _, text := range texts {
				rows = append(append(rows, text), make([]string, len(text)/lineWidth)...)
			}
		}
		if len(rows) <= maxSetUpLines {
			break
		}
	}
	return rows
}

// source returns all the code that a layout shows.
func (l layout) source() string { return strings.Join(append(l.lines(), l.texts...), "\n") }
