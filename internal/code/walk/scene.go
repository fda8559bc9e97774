package walk

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// A Side is the old or the new version of a piece of code.
type Side struct {
	// Path names the file of the code.
	Path string
	// File holds the code, and so does Function unless it is nil.
	File, Function *ir.Node
	// Code is a run of statements. If IsCondition is set, the last is a condition.
	Code        []*ir.Node
	IsCondition bool
	// Leads counts the statements at the start of Code that stand further up in the file.
	Leads int
	// EndsFunction is set if nothing of the function comes after the code.
	EndsFunction bool
	// IsPlain is set if the function's caller gets what it returns: it is no generator,
	// coroutine or constructor, and has no decorator.
	IsPlain bool
	// Types has an entry for every variable in scope, from [ir.Types].
	Types map[string]string
	// Shapes say what the file's own types allow.
	Shapes ir.Shapes
	// Lineage has its classes and enums.
	Lineage ir.Lineage
	// Locals is the part of Types that functions declare, and Results lists the
	// function's named results.
	Locals  map[string]string
	Results []string
	// Parameters are the names that the function's caller gives values to.
	Parameters []string
	// Returns is the function's declared result. Overridden is set if the caller may not get what the
	// code returns: a finally or a deferred closure outside it has a say, or the function yields.
	Returns    string
	Overridden bool
	// Unchecked is set if Java's compiler would let no checked exception out of the code.
	Unchecked bool
	// IsHandled is set if a try around the code has a handler, which might catch a crash.
	IsHandled bool
	// Shared are the variables that the code writes, and a closure that it names does too.
	Shared []string
	// Declared, if the code defers anything, are the variables that its own block already has.
	Declared []string
	// Unawaited holds the file's calls that only give a promise, from [ir.Unawaited].
	Unawaited map[*ir.Node]bool
	// Above is the source of the few statements before the code.
	Above string
	// Bound counts the bindings of each variable in the function.
	Bound map[string]int
	// Constants and Bindings are the file's.
	Constants map[string]*ir.Node
	Bindings  map[string]int
	// Globals are its declarations, outside functions, of names that it binds once.
	Globals map[string]*ir.Node
	// Aliases maps those that only give a constant another name to that constant's last name.
	Aliases map[string]string
	// Helpers are the functions, by name, whose calls are followed.
	Helpers map[string]*ir.Node
	// Overlooked are calls that are no part of its conduct.
	Overlooked []*ir.Node
	// Alternatives, if set, returns the texts that the file compares a name with.
	Alternatives func(name string) []string
	// Literals, if set, returns the texts that the change adds to its tests.
	Literals func() []Literal

	// enumerations caches [Side.enumeration].
	enumerations map[string][]string
}

// Statements returns a side's code, of which an absent side has none.
func (s *Side) Statements() []*ir.Node {
	if s == nil {
		return nil
	}
	return s.Code
}

// Holds reports whether a node is part of a side's code.
func (s *Side) Holds(n *ir.Node) bool {
	return slices.ContainsFunc(s.Code, func(own *ir.Node) bool { return own.Holds(n) })
}

// LeavesAlone reports whether a name is that of a plain parameter, which the side's function neither assigns nor alters.
func (s *Side) LeavesAlone(name string) bool {
	if s.Bound[name] != 1 || !slices.Contains(s.Parameters, name) || strings.Contains(s.Function.Kid(0).Text, "*"+name) {
		return false
	}
	return !ir.Any(ir.Own(s.Function.Kid(1)), func(n *ir.Node) bool {
		target := n.Kid(0)
		return target.Is(ir.Member, ir.Index, ir.Slice) && target.Kid(0).Text == name && (n.Is(ir.Assign, ir.Effect) || n.Is(ir.Call) && ChangesState(target))
	})
}

// LedBy returns a side that runs some statements from further up first.
func (s *Side) LedBy(leads []*ir.Node) *Side {
	led := *s
	led.Code, led.Leads = slices.Concat(leads, s.Code), s.Leads+len(leads)
	return &led
}

// Body returns a side's code without its leads.
func (s *Side) Body() []*ir.Node { return s.Code[s.Leads:] }

// Condition returns the condition that a side ends in, or nil.
func (s *Side) Condition() *ir.Node {
	if !s.IsCondition {
		return nil
	}
	return s.Code[len(s.Code)-1]
}

// A Scene is the two sides of a piece of code, and what runs have learnt about
// their inputs. It is not safe for concurrent use.
type Scene struct {
	// Failures lists the calls whose failure some run could have handled.
	Failures []Failure

	lang     code.Language
	dialect  *dialect
	old, now *Side
	changed  map[*ir.Node]bool
	domains  map[string]*domain
	labels   map[*ir.Node]string
	free     map[freeVariable]*input
	events   map[*ir.Node]string
	// sites counts the calls of each callee, on the side that has more.
	sites map[string]int
	// polls holds the calls that a loop makes for a new result each round.
	polls map[*ir.Node]bool
	// tableUses says what each node does that uses a table.
	tableUses map[*ir.Node]tableUse
	// likenings holds the tests of objects that are compared both by == and by a call.
	likenings map[*ir.Node]likening
	// retrievals holds those of the entries that the sides get at in different manners.
	retrievals map[*ir.Node]retrieval
	// optionals holds the calls that make or open one of Java's.
	optionals map[*ir.Node]bool
	// recounts holds what measures a text in another unit than the language's own.
	recounts map[*ir.Node]recount
	// assertions holds Go's type assertions that are computed, and whether each has a second result.
	assertions map[*ir.Node]bool
	// selected are the transfers that are a case of one of Go's selects.
	selected []string
	// instants are the two times that the code puts in order, if any.
	instants [2]*ir.Node
	// awaitedAnew holds the labels of the calls that only one side awaits.
	awaitedAnew map[string]bool
	// bound counts the bindings of each variable, likewise.
	bound map[string]int
	// edited are the literals and the constants that only one of two sides has.
	edited []string
	// offset and words vary the values that no literal suggests.
	offset int
	words  [2]string
	// kinds caches [Scene.kindsOf].
	kinds map[string][]string
	// unsureKinds caches [machine.isOfUnsureKind].
	unsureKinds map[tested]bool
	// imports caches the matches of [importLine] in each file.
	imports map[*ir.Node][][]string
	// anyType caches [Scene.takesAnyType].
	anyType map[string]bool
	// madeAsOther caches [Scene.isMadeAsOther].
	madeAsOther map[*ir.Node]bool
	// searches caches [machine.searchOf].
	searches map[*ir.Node]*search
	// substitutions caches [machine.substitutionOf].
	substitutions map[*ir.Node]*substitution
	// constants caches the names that [Scene.hasManyConstants] counts.
	constants map[string]bool
}

// NewScene prepares to run two sides, of which one may be nil. changed holds
// the nodes that only one side has.
func NewScene(lang code.Language, old, now *Side, changed map[*ir.Node]bool, rng *rand.Rand) *Scene {
	words := [][2]string{{"foo", "bar"}, {"abc", "xyz"}, {"bar", "baz"}, {"one", "two"}}
	s := &Scene{
		lang: lang, dialect: dialects()[lang], old: old, now: now, changed: changed,
		domains: map[string]*domain{}, bound: map[string]int{},
		offset: 1 + rng.IntN(4), words: words[rng.IntN(len(words))],
	}
	s.findOptionals()
	s.nameCalls()
	s.findPolls()
	s.findEdited()
	s.findTables()
	s.findLikenings()
	s.findInstants()
	s.findRetrievals()
	s.findRecounts()
	s.findAssertions()
	s.findSelects()
	for _, call := range AwaitedAnew(lang, old, now) {
		set(&s.awaitedAnew, s.labels[call], true)
	}
	for _, side := range s.sides() {
		for name, n := range ir.Bindings(&ir.Node{Kind: ir.Group, Kids: side.Code}) {
			s.bound[name] = max(s.bound[name], n)
		}
	}
	return s
}

func (s *Scene) findEdited() {
	if s.old == nil {
		return
	}
	for n := range ir.Own(slices.Concat(s.old.Code, s.now.Statements())...) {
		if s.changed[n] && n.Is(ir.String, ir.Number, ir.Char) {
			s.edited = append(s.edited, n.Name)
		} else if s.changed[n] && n.Declares() && n.Kid(1).Is(ir.Number) {
			s.edited = append(s.edited, n.Kid(1).Name)
		} else if s.changed[n] && n.Is(ir.Name, ir.Member) && !ir.IsVariable(n.Name) {
			s.edited = append(s.edited, n.Text)
		}
	}
}

func (s *Scene) sides() []*Side {
	return slices.DeleteFunc([]*Side{s.old, s.now}, func(side *Side) bool { return side == nil })
}

func (s *Scene) bothMention(name string) bool {
	mentions := func(n *ir.Node) bool { return Mentions(n.Text, name) }
	return slices.ContainsFunc(s.old.Statements(), mentions) && slices.ContainsFunc(s.now.Statements(), mentions)
}

func (s *Scene) changedConstant(name string) bool {
	if s.old == nil || s.now == nil {
		return false
	}
	before, after := s.old.Constants[name], s.now.Constants[name]
	return before != nil && after != nil && before.Sum != after.Sum
}

// IsDynamic reports whether the language tests any value for truth.
func (s *Scene) IsDynamic() bool { return s.dialect.dynamic }

// Raises reports whether any call can fail, by an exception.
func (s *Scene) Raises() bool { return Raises(s.lang) }
