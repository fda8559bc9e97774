package walk

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Java's Optional is run as its content, which is null if it is empty. One premise says what it holds,
// and every way of opening it follows from that.

// The methods that only an Optional has, those that give another, and the rest of those that are computed.
const (
	optionalsOwn    = "isPresent orElse orElseGet orElseThrow ifPresent ifPresentOrElse"
	optionalsChains = "filter map flatMap or"
	optionalsShared = "get getAsInt getAsLong getAsDouble isEmpty"
)

// contentMark ends the label of what an Optional holds.
const contentMark = ".get()"

var (
	optionalType  = lazy.Regexp(`^(?:java\.util\.)?Optional<(.*)>$`)
	otherOptional = lazy.Regexp(`import (io\.vavr|org\.gradle|scala\.|com\.google\.common\.base\.Optional)`)
)

// OpensOptional recognises a call that says what happens if one is empty.
func OpensOptional(n *ir.Node) bool {
	return n.Is(ir.Call) && n.Kid(0).Is(ir.Member) && dialects()[code.Java].methods[n.Kid(0).Name] == "open"
}

// IsOfOptional reports whether a call is known to make one, or to be made on one.
func (s *Scene) IsOfOptional(call *ir.Node) bool { return s.optionals[call] }

// findOptionals notes the calls that make or open one, if the edit wrote or deleted any.
func (s *Scene) findOptionals() {
	if s.lang != code.Java {
		return
	}
	known, isEdited := map[uint64]bool{}, false
	for _, side := range s.sides() {
		if side.Bindings["Optional"] > 0 || otherOptional().MatchString(side.File.Text) {
			return
		}
		side.noteOptionals(known)
	}
	for _, side := range s.sides() {
		for _, n := range side.methodCalls() {
			if receiver := n.Kid(0).Kid(0); receiver.Text == "Optional" || known[receiver.Sum] {
				set(&s.optionals, n, true)
				isEdited = isEdited || s.changed[n]
			}
		}
	}
	if !isEdited {
		s.optionals = nil
	}
}

// RetypesOptional reports whether what one side opens as an Optional, the other takes for its content. Then a callee has changed too.
func (s *Scene) RetypesOptional() bool {
	for call := range s.optionals {
		isOpened := func(n *ir.Node) bool {
			return n.Is(ir.Call, ir.Name, ir.Member) && n.Sum == call.Kid(0).Kid(0).Sum && n.Text != "Optional"
		}
		takesForContent := func(n *ir.Node) bool {
			return n.Is(ir.Assign) && isOpened(n.Kid(1)) && n.Type != "" && n.Type != "var" && !strings.Contains(n.Type, "Optional") ||
				n.Is(ir.Call) && n.Kid(0).Is(ir.Member) && isOpened(n.Kid(0).Kid(0)) && !Mentions(optionalsOwn+" "+optionalsChains+" "+optionalsShared+" stream equals", n.Kid(0).Name)
		}
		if ir.Any(ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...), takesForContent) {
			return true
		}
	}
	return s.optionals != nil && s.old != nil && s.now != nil && slices.ContainsFunc(slices.Collect(maps.Keys(s.now.Types)), func(name string) bool {
		was, is := s.old.Types[name], s.now.Types[name]
		return was != "" && was != "var" && is != "var" && strings.HasPrefix(was, "Optional") != strings.HasPrefix(is, "Optional")
	})
}

// noteOptionals adds the sums of the expressions that are one, by their declarations or by what is called on them.
func (s *Side) noteOptionals(known map[uint64]bool) {
	var isOne func(n *ir.Node) bool
	isOne = func(n *ir.Node) bool {
		callee := n.Kid(0)
		return known[n.Sum] || optionalType().MatchString(s.typeOf(n)) ||
			n.Is(ir.Call) && callee.Is(ir.Member) && (callee.Kid(0).Text == "Optional" || Mentions(optionalsChains, callee.Name) && isOne(callee.Kid(0)))
	}
	for _, n := range s.methodCalls() {
		if callee := n.Kid(0); Mentions(optionalsOwn, callee.Name) || Mentions(optionalsChains, callee.Name) && known[n.Sum] || isOne(callee.Kid(0)) {
			known[callee.Kid(0).Sum] = true
		}
	}
}

// methodCalls returns those of a side's code, its lambdas and its helpers, each before those within it.
func (s *Side) methodCalls() (calls []*ir.Node) {
	for _, root := range slices.AppendSeq(slices.Clone(s.Code), maps.Values(s.Helpers)) {
		root.Walk(func(n *ir.Node) bool {
			if n.Is(ir.Call) && n.Kid(0).Is(ir.Member) {
				calls = append(calls, n)
			}
			return true
		})
	}
	return calls
}

// onOptional evaluates such a call. It reports false, and has evaluated nothing, if the method is not computed.
func (m *machine) onOptional(n *ir.Node) (value, bool) {
	receiver, name, argument := n.Kid(0).Kid(0), n.Kid(0).Name, n.Kid(1)
	if code.LastName(m.probe.Callee) == name {
		m.refuse() // its calls are not counted
	}
	switch {
	case receiver.Text == "Optional" && name == "of":
		return optionalOf(n, m.deref(m.eval(argument), n)), true
	case receiver.Text == "Optional" && name == "ofNullable":
		return optionalOf(n, m.eval(argument)), true
	case receiver.Text == "Optional" && name == "empty":
		return optionalOf(n, m.nothing()), true
	case strings.HasPrefix(name, "ifPresent") || !Mentions(optionalsOwn+" "+optionalsChains+" "+optionalsShared, name):
		return value{}, false
	}
	content := m.contentOf(receiver, m.deref(m.eval(receiver), n))
	if name == "orElse" {
		return m.orElse(n, content, m.eval(argument)), true // the argument is evaluated, needed or not
	}
	isEmpty := m.isAbsent(n, content)
	switch {
	case name == "isPresent" || name == "isEmpty":
		return derived(truth(isEmpty == (name == "isEmpty"))), true
	case isEmpty:
		return m.onEmptyOptional(n), true
	case name == "filter" && !m.truthOf(m.applyTo(argument, content)):
		return optionalOf(n, m.nothing()), true
	case name == "map":
		return optionalOf(n, m.applyTo(argument, content)), true
	case name == "flatMap":
		return m.applyTo(argument, content), true
	case name == "filter" || name == "or":
		return optionalOf(n, content), true
	}
	return derived(m.peek(content)), true
}

func (m *machine) nothing() value { return value{kind: null, str: m.dialect.null} }

// isAbsent tests a content. That is a decision of its own only where a call deals with its absence.
func (m *machine) isAbsent(n *ir.Node, content value) bool {
	test := func() bool {
		wasAsked := content.in != nil && m.meant[content.in.label] != ""
		isAbsent := m.isNull(content, m.nothing(), true)
		if _, isLocal := m.side.Locals[n.Kid(0).Kid(0).Text]; isAbsent && wasAsked && !isLocal && len(m.trace.Calls) > 0 {
			m.refuse() // what it has called since is most likely meant to fill it
		}
		return isAbsent
	}
	if OpensOptional(n) {
		return m.heated(n, test)
	}
	outer := m.heat
	defer func() { m.heat = outer }()
	if m.scene.changed[n] {
		m.heat = 2
	}
	return test()
}

func (m *machine) orElse(n *ir.Node, content, fallback value) value {
	if d := m.source(m.settle(content, 0)); d != nil {
		d.uses |= useOf(m.peek(fallback).kind)
	}
	if m.isAbsent(n, content) {
		m.explain(n, "orElse", "falls back")
		return derived(fallback)
	}
	return derived(m.peek(content))
}

func (m *machine) onEmptyOptional(n *ir.Node) value {
	switch name, supplier := n.Kid(0).Name, n.Kid(1); {
	case name == "or" || name == "orElseGet":
		return derived(m.applyTo(supplier))
	case Mentions(optionalsChains, name):
		return optionalOf(n, m.nothing())
	case supplier == nil, supplier.Text == "NoSuchElementException::new":
		m.crash(n, "an empty `Optional`")
	}
	e := m.throwFrom(n.Kid(1))
	e.event = n.Source()
	m.explain(n, "orElseThrow", "throws")
	panic(e)
}

// throwFrom throws what a lambda or a constructor's reference makes.
func (m *machine) throwFrom(supplier *ir.Node) *exit {
	if class, isConstructor := strings.CutSuffix(supplier.Text, "::new"); isConstructor {
		return &exit{kind: ir.Throw, raises: class}
	} else if !isPlainClosure(supplier) {
		return &exit{kind: ir.Throw, raises: "?"}
	}
	return m.throw(supplier.Kid(1).Kid(0).Kid(0))
}

// ThrowsIfEmpty recognises an orElseThrow that is given an exception of the code's own.
func ThrowsIfEmpty(n *ir.Node) bool {
	return OpensOptional(n) && n.Kid(0).Name == "orElseThrow" && n.Kid(1) != nil
}

// optionalOf wraps a content. No premise speaks of the result.
func optionalOf(n *ir.Node, content value) value {
	v := inputValue("‹Optional "+content.origin()+"›", Shorten(n.Source(), 2*longLabel), beyond|made)
	v.in.content = &content
	return v
}

// contentOf returns what an Optional holds, which is an input unless the code has made it.
func (m *machine) contentOf(written *ir.Node, optional value) value {
	if optional = m.settle(optional, 0); optional.in == nil || optional.has(constant) || m.followsFromList(written) {
		m.refuse()
	} else if optional.in.content != nil {
		return *optional.in.content
	}
	content := inputValue(optional.in.origin+contentMark, optional.in.label+contentMark, optional.in.flags&(beyond|spelt|guessed))
	d := m.domain(content.in)
	if typ := optionalType().FindStringSubmatch(m.side.typeOf(written)); typ != nil {
		d.declare(typ[1])
	}
	d.isContent = true
	return content
}

// followsFromList reports whether an Optional comes from a stream of a list that either side also looks at by itself.
func (m *machine) followsFromList(optional *ir.Node) bool {
	list := streamed().FindStringSubmatch(m.side.provenanceOf(optional))
	return list != nil && slices.ContainsFunc(m.scene.sides(), func(side *Side) bool {
		return slices.ContainsFunc(side.Code, func(n *ir.Node) bool {
			return strings.Count(n.Text, list[1]+".") > strings.Count(n.Source(), list[1]+".stream(") || strings.Contains(n.Text, ": "+list[1]+")")
		})
	})
}

var streamed = lazy.Regexp(`([\w.]+)\s*\.stream\(\)`)

// phraseContent turns a claim about what an Optional holds into one about the Optional.
func phraseContent(v value, subject, claim string) (string, string) {
	at := strings.LastIndex(subject, contentMark)
	spelling, isExact := strings.CutPrefix(claim, "= ")
	switch optional := subject[:at] + subject[at+len(contentMark):]; {
	case v.kind == null:
		return optional, "is empty"
	case v.kind == present:
		return optional, "is present"
	case isExact && v.kind != sized:
		return optional, "holds " + spelling
	}
	return subject, claim
}
