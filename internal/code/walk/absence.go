package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A premise may say that a map lacks a key, or an object an attribute. Code that then looks it up finds nothing.

// lacks reports whether the world says that a map lacks a key, by one of some tests. It gives the run
// up if the world may only be speaking of the map or the key as they were before. Of an entry in doubt, it has the world say.
func (m *machine) lacks(object, key *ir.Node, held, sought value, tests ...string) bool {
	if m.entryInDoubt(object, key, held) != nil {
		return !m.assume(key.Source()+" in "+object.Source(), sought.origin()+" in "+held.origin(), held)
	}
	i := slices.IndexFunc(m.world.Facts, func(f Fact) bool {
		return f.value.kind == boolean && !f.affirms() && strings.Contains(f.Label, key.Text) && slices.ContainsFunc(tests, func(test string) bool {
			label, _, _ := strings.Cut(f.Label, "⟨")
			return strings.Replace(label, "(&", "(", 1) == strings.NewReplacer("MAP", object.Source(), "KEY", key.Source()).Replace(test)
		})
	})
	if i < 0 || held.in == nil || m.epoch[held.in.origin] > 0 {
		return false // what the code has added since may be there
	}
	f := m.world.Facts[i]
	if !strings.Contains(f.origin, held.in.origin) || !strings.Contains(f.origin, sought.origin()) {
		if f.Item > 0 {
			return false // it speaks of another item
		}
		m.refuse()
	}
	if _, hasTested := m.meant[f.Label]; hasTested && len(m.trace.Ran) > 0 {
		m.refuse() // what it has done since is most likely meant to add the key
	}
	m.fact(&input{origin: f.origin, label: f.Label, dom: f.dom})
	return true
}

// entryInDoubt returns Python's object[key], if the edit put a get in its place. Then a premise says whether
// the key is there. Whoever goes the other way mostly knows that it is.
func (m *machine) entryInDoubt(object, key *ir.Node, held value) *ir.Node {
	s := m.scene
	if !s.dialect.floors || s.old == nil || s.now == nil || held.in == nil || m.epoch[held.in.origin] > 0 || !key.Is(ir.String, ir.Name, ir.Member) || !object.Is(ir.Name, ir.Member) {
		return nil
	}
	find := func(side *Side, kind ir.Kind, source string) *ir.Node {
		for n := range ir.Own(side.Code...) {
			if n.Is(kind) && s.changed[n] && n.Kid(0).Text == source && n.Kid(1) != nil && n.Kid(1).Sum == key.Sum {
				return n
			}
		}
		return nil
	}
	if find(s.now, ir.Call, object.Text+".get") == nil || s.now.tellsKeysOf(object) {
		return nil
	}
	return find(s.old, ir.Index, object.Text)
}

// tellsKeysOf reports whether a side's file writes a dict out, or its function goes through the keys or asks for one.
func (s *Side) tellsKeysOf(dict *ir.Node) bool {
	return ir.Any(ir.Own(s.File, s.Function.Kid(1)), func(n *ir.Node) bool {
		return n.Is(ir.Assign) && n.Kid(0).Text == dict.Text && n.Kid(1).Is(ir.Record) ||
			(n.Is(ir.Each) || n.Is(ir.Binary) && strings.HasSuffix(n.Name, "in")) && Mentions(n.Kid(1).Text, dict.Text) && !n.Kid(1).Has(ir.Index) && !strings.Contains(n.Kid(1).Text, ".get(")
	})
}

// missingEntry evaluates object[key], if the world says that there is none.
func (m *machine) missingEntry(n *ir.Node, object, key value) (value, bool) {
	if !m.lacks(n.Kid(0), n.Kid(1), object, key, "KEY in MAP", "MAP.contains_key(KEY)") {
		return value{}, false
	} else if m.dialect.floors && (m.scene.handlesMissingKeys() || !m.mayBeMap(n.Kid(0))) {
		m.refuse()
	} else if m.dialect.floors && n.Kid(0).Text != "os.environ" {
		m.note("`" + n.Kid(0).Source() + "` is a plain `dict`")
	}
	if !m.dialect.script {
		m.crash(n, "a missing key")
	}
	return value{kind: null, str: "undefined"}, true
}

// handlesMissingKeys reports whether either side's file has a word of a dict that makes up what it lacks, or its
// code raises the very error that a missing key would.
func (s *Scene) handlesMissingKeys() bool {
	return slices.ContainsFunc(s.sides(), func(side *Side) bool {
		return Mentions(side.File.Text, "defaultdict") || Mentions(side.File.Text, "Counter") || Mentions(side.File.Text, "__missing__") ||
			slices.ContainsFunc(side.Code, func(n *ir.Node) bool { return Mentions(n.Text, "raise KeyError") })
	})
}

var (
	mapType = lazy.Regexp(`^(\w+\.)*([dD]ict|OrderedDict|(Mutable)?Mapping|(Readonly|Weak|Hash|LinkedHash|Tree|Enum|Sorted|Navigable|Concurrent|ConcurrentHash)?Map)\b`)
	// construction matches the making of an object, and captures its class.
	construction = lazy.Regexp(`^(?:new\s+([\w.]+)|((?:\w+\.)*[A-Z]\w*)\()`)
)

// mayBeMap reports whether an expression is declared as a plain map, or else not named as something else, and is
// nowhere made as something else.
func (m *machine) mayBeMap(n *ir.Node) bool {
	typ := m.side.typeOf(n)
	return (typ == "" && !Mentions("self this headers searchParams", n.Name) || mapType().MatchString(typ)) && !m.scene.isMadeAsOther(n, m.side.File)
}

// isMadeAsOther reports whether a file gives a variable or field of that name a new object of a class that is no plain map.
func (s *Scene) isMadeAsOther(n, file *ir.Node) bool {
	found, isKnown := s.madeAsOther[n]
	if isKnown {
		return found
	}
	file.Walk(func(d *ir.Node) bool {
		if !found && d.Is(ir.Assign) && d.Kid(0).Is(ir.Name, ir.Member) && d.Kid(0).Name == n.Name && d.Kid(1) != nil {
			class := construction().FindStringSubmatch(d.Kid(1).Text)
			found = class != nil && !mapType().MatchString(class[1]+class[2])
		}
		return !found
	})
	set(&s.madeAsOther, n, found)
	return found
}

// knownGet evaluates a call of get, if the world says that it finds nothing, or that it finds what the other side looks up.
func (m *machine) knownGet(call *ir.Node, receiver value, args []value) (value, bool) {
	tests := []string{"MAP.has(KEY)", "MAP.containsKey(KEY)", "MAP.contains_key(KEY)"}
	if m.dialect.floors {
		tests = []string{"KEY in MAP"}
	}
	switch callee := call.Kid(0); {
	case callee.Name != "get" || len(args) != 1 && (len(args) != 2 || !m.dialect.floors):
		return value{}, false
	case !m.lacks(callee.Kid(0), call.Kid(1), receiver, args[0], tests...):
		if entry := m.entryInDoubt(callee.Kid(0), call.Kid(1), receiver); entry != nil {
			return m.inside(entry, receiver, m.suffixOf(m.peek(args[0]))), true
		}
		return value{}, false
	case m.dialect.errors == byResult:
		return option(value{}, false), true
	case !m.mayBeMap(callee.Kid(0)):
		m.refuse()
	case len(args) == 2:
		return args[1], true
	case !m.dialect.floors && m.side.typeOf(callee.Kid(0)) == "":
		m.note("`" + callee.Kid(0).Source() + "` is a `Map`") // headers give null for undefined, and a multimap an empty list
	}
	return value{kind: null, str: m.dialect.null}, true
}

// checkAttribute gives a run up that reads a field of which the world says that it is not there.
func (m *machine) checkAttribute(n *ir.Node, object value) {
	if !m.dialect.dynamic || !slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return strings.Contains(f.Label, n.Name) && f.value.kind == boolean }) {
		return
	}
	if _, isStored := m.fields[object.origin()+"."+n.Name]; isStored {
		return
	}
	name, test := textOf(n.Name), "KEY in MAP"
	if m.dialect.floors {
		test = "hasattr(MAP, KEY)"
	}
	for _, quote := range []string{`"`, "'"} {
		if m.lacks(n.Kid(0), &ir.Node{Text: quote + n.Name + quote}, object, name, test) {
			m.refuse()
		}
	}
}
