package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A newDefault is a parameter whose default value an edit changed.
type newDefault struct {
	*change
	before, after *ir.Node // the function
	index         int
}

// reach asks which calls a changed default affects. It looks only at top-level
// functions whose name the file gives to nothing else.
func (c *change) reach() []Candidate {
	var found []Candidate
	for _, after := range c.now.root.Kids {
		if !after.Is(ir.Func) || !c.changed[after] || after.Type != "" || c.now.bindings[after.Name] != 1 {
			continue
		}
		i := slices.IndexFunc(c.old.root.Kids, func(n *ir.Node) bool { return n.Is(ir.Func) && n.Name == after.Name })
		if i < 0 {
			continue
		}
		d := newDefault{change: c, before: c.old.root.Kids[i], after: after}
		if d.index = d.find(); d.index < 0 {
			continue
		}
		if _, ok := d.ask(0); ok {
			found = append(found, Candidate{Topic: d.topic(), Kind: Reach, Function: after.Name, Line: after.Line, OldLine: d.before.Line, Worth: 58, Make: d.ask})
		}
	}
	return found
}

func (d newDefault) topic() string {
	return fmt.Sprintf("%s:reach:%s:%d", d.path, d.after.Name, d.index)
}

// find returns the index of the first parameter with another literal default,
// or -1. The parameters have to be plain ones, and otherwise the same.
func (d newDefault) find() int {
	before, after := params(d.before), params(d.after)
	if !slices.EqualFunc(before, after, func(a, b *ir.Node) bool {
		return a.Is(ir.Param) && b.Is(ir.Param) && a.Name == b.Name && !strings.ContainsAny(a.Name, "*{[.") && a.Name != "this"
	}) {
		return -1
	}
	for i := range after {
		a, b := before[i].Kid(0), after[i].Kid(0)
		if isLiteral(a) && isLiteral(b) && a.Sum != b.Sum && !mayBeOneNumber(a, b) && !d.editsUseOf(after[i].Name) {
			return i
		}
	}
	return -1
}

// editsUseOf reports whether the edit changed a test of a parameter, which may make up for its new default.
func (d newDefault) editsUseOf(name string) bool {
	return anyMentions(d.tests([]*ir.Node{d.before.Kid(1), d.after.Kid(1)}), name)
}

func mayBeOneNumber(a, b *ir.Node) bool {
	if a.Kind != ir.Number || b.Kind != ir.Number {
		return false
	}
	x, _, readX := a.Value()
	y, _, readY := b.Value()
	return x == y || !readX || !readY
}

func isLiteral(n *ir.Node) bool { return n.Is(ir.Number, ir.String, ir.Bool, ir.Null) }

func (d newDefault) ask(seed uint64) (quiz.Question, bool) {
	rng := rand.New(rand.NewPCG(seed, d.after.Sum))
	yes, no := d.callSites()
	moreYes, moreNo := d.examples()
	merge := func(found, invented []string) (calls []string) {
		for _, call := range slices.Concat(shuffled(rng, found), shuffled(rng, invented)) {
			if len(call) <= optionWidth && !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
		return calls
	}
	h, ok := deal(rng, merge(yes, moreYes), merge(no, moreNo), true)
	param := params(d.after)[d.index]
	verb := "now gets a different"
	if h.inverted {
		verb = "still gets the same"
	}
	return quiz.Question{
		Kind: quiz.Choices, Basis: quiz.Behaviour, Path: d.path, Topic: d.topic(), Choices: h.options,
		Prompt: fmt.Sprintf("Select every call in which %s %s %s.", quote(d.after.Name), verb, quote(param.Name)),
		Cites:  []quiz.Cite{d.cite([]*ir.Node{d.after.Kid(0)}, false), d.cite([]*ir.Node{d.before.Kid(0)}, true)},
		Key: quiz.Key{Choices: h.key, Explanation: fmt.Sprintf(
			"%s:%d %s now defaults to %s, not %s. That reaches every call that passes no value for it, and no other.",
			d.path, param.Line, quote(param.Name), quote(param.Kid(0).Text), quote(params(d.before)[d.index].Kid(0).Text))},
	}, ok
}

// callSites sorts the file's own calls by whether they use the default.
func (d newDefault) callSites() (uses, passes []string) {
	name := params(d.after)[d.index].Name
	d.now.root.Walk(func(n *ir.Node) bool {
		if !n.Is(ir.Call) || !n.Kid(0).Is(ir.Name) || n.Kid(0).Name != d.after.Name || n.Has(ir.Other) {
			return true
		}
		arg := n.Kid(d.index + 1)
		switch {
		case slices.ContainsFunc(n.Kids, func(k *ir.Node) bool { return k.Is(ir.Keyword) && k.Name == name }):
			passes = append(passes, n.Source())
		case arg == nil || arg.Is(ir.Keyword) || arg.Is(ir.Null) && arg.Name == "undefined":
			uses = append(uses, n.Source())
		case d.lang == code.Python || isLiteral(arg): // in JavaScript, a variable may be undefined
			passes = append(passes, n.Source())
		}
		return true
	})
	return uses, passes
}

// examples makes up calls from the signature, for a file that has too few.
func (d newDefault) examples() (uses, passes []string) {
	all := params(d.after)
	args, required := make([]string, len(all)), 0
	for i, p := range all {
		if args[i] = p.Name; p.Kid(0) == nil {
			required = i + 1
		} else if isLiteral(p.Kid(0)) {
			args[i] = p.Kid(0).Text
		}
	}
	call := func(n int, more ...string) string {
		return walk.Shorten(d.after.Name+"("+strings.Join(slices.Concat(args[:n], more), ", ")+")", optionWidth+1)
	}
	values := []string{params(d.before)[d.index].Kid(0).Text, args[d.index]}
	for n := required; n <= d.index; n++ {
		uses = append(uses, call(n))
	}
	for _, v := range values {
		passes = append(passes, call(d.index, v))
	}
	if d.lang != code.Python {
		return append(uses, call(d.index, "undefined")), append(passes, call(d.index, "null"))
	}
	for _, v := range values {
		passes = append(passes, call(required, all[d.index].Name+"="+v))
	}
	for i := max(0, required-1); i < len(all); i++ {
		if i != d.index {
			uses = append(uses, call(min(i, required), all[i].Name+"="+args[i]))
		}
	}
	return uses, passes
}
