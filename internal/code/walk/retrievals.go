package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// An edit may change what stands in for a missing entry, or start to tell that from a blank one. One
// premise then says what the entry is set to, or that it is not, and every way of getting at it follows from that.

// A retrieval gets an entry that may be missing: of a map, an object or the environment.
type retrieval struct {
	// holder is nil for the environment, and for Java's properties.
	holder, key *ir.Node
	// entry is what a question calls it, and typ its type if that is known.
	entry, typ string
	// fallback stands in for it. Without one a null does, or in Go a zero.
	fallback *ir.Node
	// saysIfSet is set for Go's forms with two results, and isFlag for Java's Boolean.getBoolean.
	saysIfSet, isFlag bool
	// removes is set for Python's pop and del, and insists if they fail on a missing entry.
	removes, insists bool
}

// differsFrom reports whether two retrievals of one entry deal with its absence in different manners.
func (r retrieval) differsFrom(other retrieval) bool {
	sum := func(fallback *ir.Node) uint64 {
		if fallback == nil || fallback.Is(ir.Null) {
			return 0
		}
		return fallback.Sum
	}
	return r.entry == other.entry && (sum(r.fallback) != sum(other.fallback) || r.saysIfSet != other.saysIfSet || r.insists != other.insists)
}

// findRetrievals notes those of each entry that the two sides get at in different manners.
func (s *Scene) findRetrievals() {
	if s.old == nil || s.now == nil || s.dialect.script || s.dialect.errors == byResult {
		return
	}
	before, after := s.retrievalsIn(s.old), s.retrievalsIn(s.now)
	for was, r := range before {
		for is, other := range after {
			if r.differsFrom(other) && (s.changed[was] || s.changed[is] || s.lang == code.Go) && !s.asksOtherwiseFor(r) {
				s.noteRetrievals(r.entry, before, after)
			}
		}
	}
}

func (s *Scene) noteRetrievals(entry string, sides ...map[*ir.Node]retrieval) {
	for _, found := range sides {
		for n, r := range found {
			if r.entry == entry {
				set(&s.retrievals, n, r)
			}
		}
	}
}

func (s *Scene) retrievalsIn(side *Side) (found map[*ir.Node]retrieval) {
	var pairs []*ir.Node // the values of Go's a, b := …
	for n := range ir.Own(side.Code...) {
		if n.Is(ir.Assign) && n.Kid(0).Is(ir.Tuple) && len(n.Kid(0).Kids) == 2 {
			pairs = append(pairs, n.Kid(1))
		}
		if r := retrievalOf(s.lang, side, n); r.entry != "" && len(r.entry) <= 2*longLabel && !s.UsesTable(n) {
			r.saysIfSet = r.saysIfSet || n.Is(ir.Index) && slices.Contains(pairs, n)
			set(&found, n, r)
		}
	}
	return found
}

var goMap = lazy.Regexp(`^map\[\w+\](\*?[\w.]+)$`)

// ofTexts matches the type of a Python map whose values are all texts.
var ofTexts = lazy.Regexp(`^[\w.]+\[\w+, ?str\]$`)

// isAskedOtherwise matches a get that fetches a URL, or reads a section of an INI file.
var isAskedOtherwise = lazy.Regexp(`\.get\(.(/|\w+://)|(?i)parser\.get\(`)

// retrievalOf returns the retrieval that a node is, or one without an entry.
func retrievalOf(lang code.Language, side *Side, n *ir.Node) retrieval {
	first := n.Kid(0)
	if n.Is(ir.Index) && lang == code.Go && isPath(first) && isPlainOperand(n.Kid(1)) {
		r := retrieval{holder: first, key: n.Kid(1), entry: n.Text}
		if types := goMap().FindStringSubmatch(side.typeOf(first)); types != nil {
			r.typ = types[1]
		}
		return r
	}
	if n.Is(ir.Effect) && n.Name == "delete" && len(n.Kids) == 1 && first.Is(ir.Index) && isPath(first.Kid(0)) && isPlainOperand(first.Kid(1)) {
		return retrieval{holder: first.Kid(0), key: first.Kid(1), entry: first.Text, removes: true, insists: true}
	}
	if !n.Is(ir.Call) || len(n.Kids) < 2 || slices.ContainsFunc(n.Kids[1:], func(k *ir.Node) bool { return !isPlainOperand(k) }) {
		return retrieval{}
	}
	root, _, _ := strings.Cut(first.Text, ".")
	key, isStandard := n.Kid(1), side.Bindings[root] == 0
	r := retrieval{key: key, fallback: n.Kid(2)}
	switch callee := first.Text; {
	case lang == code.Python && isStandard && (callee == "os.getenv" || callee == "os.environ.get") && len(n.Kids) <= 3:
		r.entry, r.typ = "os.environ["+key.Text+"]", "str"
	case lang == code.Python && isStandard && callee == "getattr" && len(n.Kids) == 4 && isPath(key) && n.Kid(2).Is(ir.String):
		r = retrieval{holder: key, key: n.Kid(2), entry: key.Text + "." + n.Kid(2).Name, fallback: n.Kid(3)}
	case lang == code.Go && isStandard && (callee == "os.Getenv" || callee == "os.LookupEnv"):
		r.entry, r.typ, r.saysIfSet = "os.Getenv("+key.Text+")", "string", callee == "os.LookupEnv"
	case lang == code.Java && isStandard && (callee == "System.getProperty" || callee == "Boolean.getBoolean"):
		r.entry, r.typ, r.isFlag = "System.getProperty("+key.Text+")", "String", callee == "Boolean.getBoolean"
	case !first.Is(ir.Member) || !isPath(first.Kid(0)) || len(n.Kids) > 3:
	case lang == code.Python && first.Name == "get" && (key.Is(ir.String) && !isAskedOtherwise().MatchString(n.Text) || mapType().MatchString(side.typeOf(first.Kid(0)))):
		r.holder, r.entry = first.Kid(0), first.Kid(0).Text+"["+key.Text+"]"
		if ofTexts().MatchString(side.typeOf(r.holder)) || Mentions("environ headers cookies form GET POST", r.holder.Name) || r.holder.Text == "request.args" {
			r.typ = "str"
		}
	case lang == code.Python && first.Name == "pop" && first.Kid(0).Text != "os.environ":
		r.holder, r.entry, r.removes, r.insists = first.Kid(0), first.Kid(0).Text+"["+key.Text+"]", true, r.fallback == nil
	case lang == code.Java && (first.Name == "getOrDefault" || first.Name == "get" && r.fallback == nil):
		r.holder, r.entry = first.Kid(0), first.Kid(0).Text+".get("+key.Text+")"
	}
	return r
}

// isPath recognises a variable, and a field of one.
func isPath(n *ir.Node) bool { return n.Is(ir.Name) || n.Is(ir.Member) && isPath(n.Kid(0)) }

// isPlainOperand recognises a path and a literal, whose evaluation does nothing.
func isPlainOperand(n *ir.Node) bool {
	return isPath(n) || n.Is(ir.Number, ir.String, ir.Bool, ir.Null) || n.Is(ir.Unary) && n.Name == "-" && n.Kid(0).Is(ir.Number)
}

var setsEnvironment = lazy.Regexp(`(?i)(set|put|unset|clear)(env|propert)|environ\.(update|pop|setdefault)|load_?dotenv`)

// asksOtherwiseFor reports whether a side's function may learn in another way whether an entry is set, or may set it.
func (s *Scene) asksOtherwiseFor(r retrieval) bool {
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		scope := []*ir.Node{side.Function.Kid(1)}
		if side.Function == nil {
			scope = side.Code
		}
		var deleted *ir.Node
		return ir.Any(ir.Own(scope...), func(n *ir.Node) bool {
			other := retrievalOf(s.lang, side, n)
			if other.entry == r.entry && other.removes {
				deleted = n.Kid(0)
				return n.End < side.Code[0].Line
			} else if n == deleted {
				return false
			} else if r.holder == nil && n.Is(ir.Call) && setsEnvironment().MatchString(n.Kid(0).Text) {
				return true
			}
			isKey := func(k *ir.Node) bool { return k != nil && k.Sum == r.key.Sum }
			isOfHolder := r.holder == nil && Mentions(n.Text, "environ") || r.holder != nil && Mentions(n.Text, r.holder.Text)
			return n.Is(ir.Member) && n.Text == r.entry || n.Is(ir.Assign) && n.Kid(0).Text == r.entry && n.Line < side.Code[0].Line ||
				n.Is(ir.Call, ir.Index, ir.Binary) && slices.ContainsFunc(n.Kids, isKey) && isOfHolder && other.entry != r.entry
		})
	})
}

// retrieve evaluates a retrieval.
func (m *machine) retrieve(n *ir.Node, r retrieval) value {
	entry := m.entryOf(n, r)
	d := m.domain(entry.in)
	d.declare(r.typ)
	d.mayBeUnset, d.heat = true, 2 // it is what the edit is about
	entry = m.read(entry, 0)
	isSet := !entry.isUnset()
	if !isSet {
		if r.insists {
			m.crash(n, "a missing key")
		}
		m.explain(n, r.entry, "is not set")
		if entry = m.fallbackOf(r); entry.has(spelt) && r.fallback == nil && !r.saysIfSet {
			m.refuse() // a zero that is not known
		}
	}
	if r.removes {
		m.disturb(m.eval(r.holder))
	}
	switch {
	case r.saysIfSet:
		return compound(tuple, "", entry, truth(isSet))
	case r.isFlag:
		return derived(truth(m.spellsTrue(entry)))
	}
	return entry
}

func (m *machine) fallbackOf(r retrieval) value {
	switch {
	case r.fallback != nil:
		return m.eval(r.fallback)
	case m.dialect.errors == byErrorValue:
		return m.zero(r.typ)
	}
	return m.nothing()
}

// entryOf returns the input that a retrieval gets if it is set.
func (m *machine) entryOf(n *ir.Node, r retrieval) value {
	key := m.peek(m.settle(m.eval(r.key), 0))
	if !key.hasIdentity() || key.kind == null || r.holder != nil && r.key.Is(ir.Name) && Mentions(m.side.provenanceOf(r.key), r.holder.Text) {
		m.refuse() // a key that comes from the map is in it
	} else if r.holder == nil {
		return inputValue("‹environment›["+key.origin()+"]", r.entry, 0)
	}
	holder := m.peek(m.settle(m.eval(r.holder), 0))
	isOpen := holder.kind == unread || holder.kind == present || holder.kind == truthy
	if !isOpen || holder.in == nil || holder.has(constant|made|spelt|beyond|broken|empty) || m.epoch[holder.in.origin] > 0 {
		m.refuse()
	}
	if holder = m.deref(holder, n); m.dialect.floors && n.Kid(0).Is(ir.Member, ir.Index) && !mapType().MatchString(m.side.typeOf(r.holder)) {
		if !m.mayBeMap(r.holder) {
			m.refuse()
		}
		m.note("`" + r.holder.Text + "` is a plain `dict`")
	}
	return inputValue(m.within(holder)+"["+key.origin()+"]", r.entry, 0)
}

// spellsTrue evaluates Java's Boolean.parseBoolean.
func (m *machine) spellsTrue(v value) bool {
	if d := m.source(m.settle(v, asText)); d != nil {
		d.words = []string{"1", "yes"}
		d.add(textOf("true"))
		d.add(textOf("false"))
	}
	if v = m.read(v, asText); v.kind != text && v.kind != null {
		m.doubt()
	}
	return v.kind == text && strings.EqualFold(v.str, "true")
}

// unset is what is drawn for an entry that is missing. No code gets to see it.
var unset = value{kind: null, str: "unset"}

func (v value) isUnset() bool { return v.kind == null && v.str == unset.str }

// phraseEntry turns a claim about an entry's value into one that leaves no doubt whether it is set.
func phraseEntry(f Fact, claim string) string {
	v := f.value
	switch spelling, isExact := strings.CutPrefix(claim, "= "); {
	case v.kind == present && !f.MayBeNull():
		return "is set"
	case v.isUnset():
		return "is not set"
	case v.kind == sized:
		return claim
	case isExact:
		return "is set to " + spelling
	}
	return "is set, and " + claim
}
