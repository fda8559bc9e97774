package behaviour

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// A change is an edit with both sides lowered.
type change struct {
	lang     code.Language
	path     string
	old, now *file
	// changed holds the nodes, of either side, that are on a changed line and
	// have not merely moved.
	changed map[*ir.Node]bool
	// edited caches the names of the functions that changed in this file, and elsewhere
	// has those of the whole change.
	edited, elsewhere map[string]bool
	inlineTests       inlineTests
	// wholes caches [region.wholeOf], and revisions [change.findRevisions].
	wholes    []*whole
	revisions []revision
}

// A file is one side of a change.
type file struct {
	path      string
	lang      code.Language
	root      *ir.Node
	constants map[string]*ir.Node
	bindings  map[string]int
	globals   map[string]*ir.Node
	aliases   map[string]string
	shapes    ir.Shapes
	lineage   ir.Lineage
	accessors []*ir.Node
	// unawaited is shared by both sides, since one may show what the other has left out.
	unawaited map[*ir.Node]bool
	// inlined maps a test that stands in the place of a call to the function that has it.
	inlined map[*ir.Node]*ir.Node
	// literals, if set, returns those that the change adds to its tests.
	literals func() []walk.Literal
	// types caches the variables of functions, and under nil those of classes.
	types map[*ir.Node]map[string]string
	bound map[*ir.Node]map[string]int
	// assigned holds the variables that a deleted statement gave a value to.
	assigned map[string]bool
	// skeletons and compared cache [file.written] and [file.alternatives].
	skeletons map[uint64][]*ir.Node
	compared  map[string][]string
}

func readChange(in Input) *change {
	lang := code.LanguageOf(in.Path)
	c := &change{
		lang: lang, path: in.Path, elsewhere: in.Edited, changed: map[*ir.Node]bool{},
		old: readFile(cmp.Or(in.OldPath, in.Path), lang, in.OldTree), now: readFile(in.Path, lang, in.NewTree),
	}
	// A side that has text and no tree does not parse.
	if in.NewTree == nil || in.OldTree == nil && in.Old != "" {
		return nil
	}
	c.old.inlinePredicates(c.now)
	c.now.inlinePredicates(c.old)
	c.spellReleases()
	c.old.unawaited = ir.Unawaited(c.old.root, c.now.root)
	c.now.unawaited, c.now.literals = c.old.unawaited, in.Literals
	if lang == code.Rust {
		c.inlineTests = inlineTestsOf(in.NewTree)
	}
	oldSalt, newSalt := map[string]uint64{}, map[string]uint64{}
	for name, before := range c.old.constants {
		if after := c.now.constants[name]; after != nil && after.Sum != before.Sum {
			oldSalt[name], newSalt[name] = before.Sum, after.Sum
		}
	}
	if len(newSalt) > 0 {
		c.old.root.Salt(oldSalt)
		c.now.root.Salt(newSalt)
	}
	before, after := touched(c.old.root, in.OldChanged, oldSalt), touched(c.now.root, in.NewChanged, newSalt)
	surplus := map[uint64]int{}
	c.old.root.Walk(func(n *ir.Node) bool { surplus[n.Sum]--; return true })
	c.now.root.Walk(func(n *ir.Node) bool { surplus[n.Sum]++; return true })
	for _, n := range before {
		if surplus[n.Sum] < 0 {
			c.changed[n] = true
		}
	}
	for _, n := range after {
		if surplus[n.Sum] > 0 {
			c.changed[n] = true
		}
	}
	c.old.assigned = assignedIn(slices.DeleteFunc(before, func(n *ir.Node) bool { return !c.changed[n] }))
	return c
}

// inlineTests are the items of a Rust file that exist only under test.
type inlineTests []*code.Node

func inlineTestsOf(rust *code.Node) inlineTests {
	return slices.DeleteFunc(slices.Clone(rust.Children), func(n *code.Node) bool { return !code.InRustTest(n) })
}

func (tests inlineTests) hold(line int) bool {
	return slices.ContainsFunc(tests, func(n *code.Node) bool { return n.Line <= line && line <= n.EndLine })
}

func readFile(path string, lang code.Language, tree *code.Node) *file {
	root := ir.Lower(lang, tree)
	if root == nil {
		root = &ir.Node{Kind: ir.Block}
	}
	bindings := bindingsOf(lang, root)
	return &file{
		path: path, lang: lang, root: root, constants: constantsOf(lang, root, bindings), bindings: bindings, globals: ir.Globals(root, bindings),
		aliases: aliasesOf(root), shapes: ir.ShapesOf(tree), lineage: ir.LineageOf(tree), accessors: accessorsOf(root),
		types: map[*ir.Node]map[string]string{}, bound: map[*ir.Node]map[string]int{}, inlined: map[*ir.Node]*ir.Node{},
	}
}

// touched returns the nodes that span a changed line or use a changed constant.
func touched(root *ir.Node, lines []int, constants map[string]uint64) []*ir.Node {
	lines = slices.Sorted(slices.Values(lines))
	var nodes []*ir.Node
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		if n == nil {
			return false
		}
		i, _ := slices.BinarySearch(lines, n.Line)
		hit := i < len(lines) && lines[i] <= n.End || n.Kind == ir.Name && constants[n.Name] != 0
		for _, k := range n.Kids {
			hit = visit(k) || hit
		}
		if hit {
			nodes = append(nodes, n)
		}
		return hit
	}
	visit(root)
	return nodes
}

// side wraps code that lies within the given functions, outermost first.
func (f *file) side(statements, funcs []*ir.Node) *walk.Side {
	s := &walk.Side{
		Path: f.path, File: f.root, Code: statements, Constants: f.constants, Bindings: f.bindings, Globals: f.globals, Unawaited: f.unawaited,
		Aliases: f.aliases, Shapes: f.shapes, Lineage: f.lineage, Alternatives: f.alternatives, Literals: f.literals, Locals: map[string]string{},
	}
	for _, fn := range funcs {
		maps.Copy(s.Locals, f.typesOf(fn))
	}
	s.Types = maps.Clone(f.typesOf(nil))
	maps.Copy(s.Types, s.Locals)
	if len(funcs) > 0 {
		fn := funcs[len(funcs)-1]
		if f.bound[fn] == nil {
			f.bound[fn] = ir.Bindings(fn)
		}
		s.Function, s.Bound, s.Returns = fn, f.bound[fn], fn.Type
		for _, p := range params(fn) {
			if p.Optional {
				s.Results = append(s.Results, p.Name)
			} else if p.Name != "self" {
				s.Parameters = append(s.Parameters, p.Name)
			}
		}
		surround(f.lang, s, fn)
	}
	return s
}

// alternatives returns the short texts that the file compares a name or a field with.
func (f *file) alternatives(name string) []string {
	if f.compared == nil {
		f.compared = map[string][]string{}
		note := func(subject, literal *ir.Node) {
			if subject.Is(ir.Call) {
				subject = subject.Kid(0)
			}
			if subject.Is(ir.Name, ir.Member) && literal.Is(ir.String) && len(literal.Name) > 0 && len(literal.Name) <= 14 && !slices.Contains(f.compared[subject.Name], literal.Name) {
				f.compared[subject.Name] = append(f.compared[subject.Name], literal.Name)
			}
		}
		f.root.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Binary) && n.IsTest() && strings.HasSuffix(n.Name, "=") {
				note(n.Kid(0), n.Kid(1))
				note(n.Kid(1), n.Kid(0))
			}
			for i := 2; n.Is(ir.Switch) && i < len(n.Kids); i++ {
				note(n.Kid(1), n.Kid(i).Kid(0).Kid(0))
			}
			return true
		})
	}
	return f.compared[name]
}

func params(fn *ir.Node) []*ir.Node {
	if list := fn.Kid(0); list != nil {
		return list.Kids
	}
	return nil
}

func (f *file) typesOf(fn *ir.Node) map[string]string {
	if f.types[fn] == nil {
		scope := fn
		if fn == nil {
			scope = &ir.Node{Kind: ir.Group}
			for n := range ir.Own(f.root) {
				if n.Declares() && n.Name != ir.Constant || n.Declares() && f.constants[n.Kid(0).Name] == nil && n.Type != "" && ir.IsVariable(n.Kid(0).Name) {
					scope.Kids = append(scope.Kids, &ir.Node{Kind: ir.Assign, Name: n.Name, Type: n.Type, Kids: n.Kids[:1]})
				}
			}
		}
		f.types[fn] = ir.Types(scope)
		for n := range ir.Own(fn.Kid(1)) {
			switch name := n.Kid(0); {
			case !n.Is(ir.Assign) || !name.Is(ir.Name) || f.bindings[name.Name] != 1:
			case isBoolean(n.Kid(1)):
				f.types[fn][name.Name] = "bool"
			case ir.TypeMadeBy(n.Kid(1)) != "":
				f.types[fn][name.Name] = ir.TypeMadeBy(n.Kid(1))
			}
		}
	}
	return f.types[fn]
}

// isBoolean reports whether an expression is true or false in every language.
func isBoolean(n *ir.Node) bool {
	return n.IsTest() && (n.Name != "&&" && n.Name != "||" || isBoolean(n.Kid(0)) && isBoolean(n.Kid(1)))
}

// tests returns the changed tests in some code, outermost only. A check that
// only passes an error on is left out: anyone can tell what that does.
func (c *change) tests(statements []*ir.Node) []*ir.Node {
	var found []*ir.Node
	inside := map[*ir.Node]bool{}
	for n := range ir.Own(statements...) {
		test := testOf(n)
		if test == nil && n.Is(ir.Return) && walk.IsPredicate(c.lang, n.Kid(0)) {
			test = n.Kid(0)
		}
		if test == nil || inside[test] || !c.changed[test] {
			continue
		}
		test.Walk(func(d *ir.Node) bool { inside[d] = true; return true })
		if !passesErrorOn(n) {
			found = append(found, test)
		}
	}
	return found
}

// testOf returns the test that a node is, or branches on.
func testOf(n *ir.Node) *ir.Node {
	switch {
	case n.Is(ir.Case) && len(n.Kid(0).Kids) > 0, n.Is(ir.Assign) && n.Kid(2) != nil:
		return n.Kid(0)
	case n.Condition().Is(ir.Nop):
		return nil
	case n.Condition() != nil:
		return n.Condition()
	case n.IsTest(), coalesces(n):
		return n
	}
	return nil
}

// coalesces recognises what tests for an absent value, and gives no truth but a value: ??, a pattern's default, Java's orElse.
func coalesces(n *ir.Node) bool {
	return n.Is(ir.Binary) && n.Name == "??" || n.IsDefaulted() || walk.OpensOptional(n)
}

// passesErrorOn recognises Go's `if err != nil { return ... err ... }`.
func passesErrorOn(n *ir.Node) bool {
	body := n.Kid(2)
	return checksError(n) && n.Kid(3) == nil && len(body.Kids) == 1 && walk.Mentions(body.Kids[0].Text, n.Kid(1).Kid(0).Text)
}

// checksError recognises `if err != nil`, whatever it goes on to do.
func checksError(n *ir.Node) bool {
	test := n.Kid(1)
	return n.Is(ir.If) && n.Kid(2) != nil && test.Is(ir.Binary) && test.Name == "!=" && walk.IsError(test.Kid(0).Text) && test.Kid(1).Is(ir.Null)
}

// TouchesLogic reports whether an edit adds or changes a condition, an exit or
// error handling. Exits are written ones: a function's last expression is not.
func TouchesLogic(in Input) bool {
	c := readChange(in)
	if c == nil {
		return false
	}
	found, propagations := false, 0
	c.old.root.Walk(func(n *ir.Node) bool {
		if n.Kind == ir.Propagate && c.changed[n] {
			propagations--
		}
		return true
	})
	c.now.root.Walk(func(n *ir.Node) bool {
		if n != c.now.root && c.inlineTests.hold(n.Line) {
			return false
		}
		if n.Kind == ir.Propagate && c.changed[n] {
			propagations++
		}
		found = found || c.isChangedLogic(n) && !c.isReworded(n)
		return !found
	})
	return found || propagations > 0
}

// isReworded reports whether an exit differs from a deleted one only in its message.
func (c *change) isReworded(exit *ir.Node) bool {
	found := false
	c.old.root.Walk(func(n *ir.Node) bool {
		found = found || exit.Is(ir.Return, ir.Throw, ir.Call) && c.changed[n] && rewords(n, exit)
		return !found && (c.changed[n] || n == c.old.root)
	})
	return found
}

func (c *change) isChangedLogic(n *ir.Node) bool {
	if test := testOf(n); test != nil && c.changed[test] && !test.Has(ir.Func) {
		return true
	}
	switch n.Kind {
	case ir.Return:
		return c.changed[n] && strings.HasPrefix(n.Text, "return") && !n.Has(ir.Func)
	case ir.Throw, ir.Continue, ir.Catch, ir.Defer:
		return c.changed[n]
	case ir.Break:
		return c.changed[n] && n.Whole != ""
	case ir.Try, ir.With:
		return c.changed[n.Kid(2)]
	case ir.Call:
		return c.changed[n] && walk.Stops(c.lang, n.Kid(0).Text)
	}
	return false
}
