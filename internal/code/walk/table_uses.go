package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A table is a set or a map that the code makes empty and keeps to itself, as it does to skip
// what it has seen, or to count. This file finds the tables, and what each mention does to one.

// An access is something that is done to a table.
type access uint8

const (
	creates access = iota + 1
	holdsKey
	lacksKey
	addsKey // and says whether it is new
	removes
	puts
	fetches  // fails, or in Go gives the zero value, if there is no such key
	gets     // gives a null then, or its second argument
	looksUp  // gives Go's value and whether there is one
	measures // gives the number of keys
)

// A tableUse is one mention of a table.
type tableUse struct {
	access
	*tableType
	// operands are the key and the value, as far as there are any.
	operands []*ir.Node
}

// A tableType is what a table's declaration says.
type tableType struct {
	name  string
	isMap bool
	// key and item are types, or "".
	key, item string
}

// tableMethods has a row for each method that is followed, by language. It gives how many arguments
// the method takes, and whether it is one of sets, of maps or of both.
var tableMethods = map[code.Language][]tableMethod{
	code.Python: {{"add", 1, "set", addsKey}, {"discard", 1, "set", removes}, {"get", 1, "map", gets}, {"get", 2, "map", gets}},
	code.JavaScript: {
		{"has", 1, "", holdsKey}, {"add", 1, "set", addsKey}, {"delete", 1, "", removes}, {"set", 2, "map", puts}, {"get", 1, "map", gets},
	},
	code.Java: {
		{"contains", 1, "set", holdsKey},
		{"containsKey", 1, "map", holdsKey},
		{"add", 1, "set", addsKey},
		{"remove", 1, "", removes},
		{"put", 2, "map", puts},
		{"getOrDefault", 2, "map", gets},
		{"size", 0, "", measures},
	},
	code.Rust: {
		{"contains", 1, "set", holdsKey},
		{"contains_key", 1, "map", holdsKey},
		{"insert", 1, "set", addsKey},
		{"insert", 2, "map", puts},
		{"remove", 1, "", removes},
		{"len", 0, "", measures},
	},
}

type tableMethod struct {
	name      string
	arguments int
	of        string
	access
}

var (
	goTable   = lazy.Regexp(`^map\[(string|int)\](.+)$`)
	javaTable = lazy.Regexp(`^(?:Linked)?Hash(Set|Map)(?:<.*>)?$`)
	javaKeys  = lazy.Regexp(`^\w+<(String|Integer)(?:>|, ?(.+)>)$`)
	rustTable = lazy.Regexp(`^(?:\w+::)*(?:Hash|BTree)(Set|Map)::new$`)
)

// MakesTable reports whether a statement gives a variable an empty set or map.
func MakesTable(lang code.Language, n *ir.Node) bool { return tableMadeBy(lang, n) != nil }

func tableMadeBy(lang code.Language, n *ir.Node) *tableType {
	made := n.Kid(1)
	if made == nil || n.Whole == "" || !n.Kid(0).Is(ir.Name) || !n.Declares() && (lang != code.Python || !n.Is(ir.Assign) || n.Name != "=") {
		return nil
	}
	t, source := &tableType{name: n.Kid(0).Name}, made.Source()
	switch {
	case lang == code.Python && slices.Contains([]string{"set()", "dict()", "{}"}, source):
		t.isMap = source != "set()"
	case lang.IsScript() && made.Is(ir.New) && ir.IsEmpty(made) && (made.Name == "Set" || made.Name == "Map"):
		t.isMap, t.key = made.Name == "Map", firstTypeArgument(n.Type+source)
	case lang == code.Rust && made.Is(ir.Call) && rustTable().MatchString(made.Kid(0).Text):
		t.isMap, t.key = strings.HasSuffix(made.Kid(0).Text, "Map::new"), firstTypeArgument(n.Type)
	case lang == code.Java && made.Is(ir.New) && ir.IsEmpty(made) && javaTable().MatchString(made.Name):
		types := javaKeys().FindStringSubmatch(strings.Replace(n.Type, "var", made.Name, 1))
		if types == nil {
			return nil
		}
		t.isMap, t.key, t.item = types[2] != "", strings.Replace(types[1], "Integer", "int", 1), strings.Replace(types[2], "Integer", "int", 1)
	case lang == code.Go:
		types := goTable().FindStringSubmatch(goTypeMadeEmpty(made))
		if types == nil {
			return nil
		}
		t.isMap, t.key, t.item = true, types[1], types[2]
	default:
		return nil
	}
	return t
}

// firstTypeArgument returns the K of T<K> or T<K, V>, or "".
func firstTypeArgument(source string) string {
	_, arguments, _ := strings.Cut(source, "<")
	return strings.Trim(arguments[:max(0, strings.IndexAny(arguments, ",>"))], "_")
}

// goTypeMadeEmpty returns the type of `make(T)` or `T{}`, or "".
func goTypeMadeEmpty(n *ir.Node) string {
	switch {
	case n.Is(ir.Record) && len(n.Kids) == 0:
		return n.Name
	case n.Is(ir.Call) && n.Kid(0).Text == "make" && n.Kid(1) != nil && (n.Kid(2) == nil || n.Kid(2).Is(ir.Number) || n.Kid(2).Is(ir.Call) && n.Kid(2).Kid(0).Text == "len" && n.Kid(2).Kid(1).Is(ir.Name)):
		return n.Kid(1).Text
	}
	return ""
}

// UsesTable reports whether a node is computed on one of the code's own sets or maps.
func (s *Scene) UsesTable(n *ir.Node) bool { return s.tableUses[n].access != 0 }

// findTables records the uses of each table that both sides keep to themselves.
func (s *Scene) findTables() {
	var escaped []string
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if t := tableMadeBy(s.lang, n); t != nil && !s.follow(side, n, t) {
				escaped = append(escaped, t.name)
			}
		}
	}
	for n, u := range s.tableUses {
		if slices.Contains(escaped, u.name) {
			delete(s.tableUses, n)
		}
	}
}

// follow records the uses of a table. It reports false if there may be any other.
func (s *Scene) follow(side *Side, creation *ir.Node, t *tableType) bool {
	if !side.keepsToItself(t.name) || side.redefinesTables(creation.Kid(1)) || s.lang != code.Python && side.hasNamesake(creation) {
		return false
	}
	set(&s.tableUses, creation, tableUse{access: creates, tableType: t})
	known := map[*ir.Node]bool{creation.Kid(0): true}
	for n := range ir.Own(side.Code...) {
		switch u, mention := s.useIn(n, t); {
		case n.Is(ir.Return) && n.Kid(0).Is(ir.Name):
			known[n.Kid(0)] = true
		case n.Is(ir.Effect, ir.Borrow, ir.Other, ir.Quantifier, ir.Nop) && Mentions(n.Text, t.name), n.Is(ir.Record, ir.Template) && len(n.Kids) == 0 && Mentions(n.Text, t.name):
			return false
		case n.Is(ir.Name) && n.Name == t.name && !known[n], n.Is(ir.Assign) && n.Kid(0).Is(ir.Tuple) && Mentions(n.Kid(0).Text, t.name):
			return false
		case n.Is(ir.Assign) && n.Kid(0).Is(ir.Tuple) && s.lang == code.Go && len(n.Kid(0).Kids) == 2 && t.is(n.Kid(1).Kid(0)) && n.Kid(1).Is(ir.Index):
			set(&s.tableUses, n.Kid(1), tableUse{looksUp, t, n.Kid(1).Kids[1:]})
			known[n.Kid(1).Kid(0)] = true
		case u.access != 0 && !known[mention]:
			known[mention] = true
			set(&s.tableUses, n, u)
		}
	}
	return true
}

// keepsToItself reports whether a variable is given just one value, and no other function can get at it.
func (s *Side) keepsToItself(name string) bool {
	return s.Bound[name] == 1 && !Mentions(s.Function.Text, "global") && !Mentions(s.Function.Text, "nonlocal") &&
		!ir.Any(ir.Own(s.Function.Kid(1)), func(n *ir.Node) bool { return n.Is(ir.Func, ir.Defer) && Mentions(n.Text, name) })
}

// hasNamesake reports whether a side uses the name of a variable above its declaration, or below its block.
func (s *Side) hasNamesake(declaration *ir.Node) bool {
	scope := s.Code
	for n := range ir.Own(s.Code...) {
		if slices.Contains(n.Kids, declaration) && n.Is(ir.Block) {
			scope = n.Kids
		}
	}
	uses := func(statements []*ir.Node) int {
		return len(slices.DeleteFunc(slices.Collect(ir.Own(statements...)), func(n *ir.Node) bool { return !n.Is(ir.Name) || n.Name != declaration.Kid(0).Name }))
	}
	at := slices.Index(scope, declaration)
	return at < 0 || uses(scope[at:]) < uses(s.Code)
}

var ownTableType = lazy.Regexp(`\bimport .*\b(set|dict)\b|\b(class|struct|type) (Hash|LinkedHash|BTree)?(Set|Map|set|dict)\b|\bimport\b[^;'"]*\b(Set|Map)\b[^;'"]*\bfrom\b`)

// redefinesTables reports whether the file may mean something else by the name that makes a table.
func (s *Side) redefinesTables(made *ir.Node) bool {
	return made.Is(ir.New) && s.Bindings[made.Name] > 0 || made.Is(ir.Call) && s.Bindings[made.Kid(0).Text] > 0 || ownTableType().MatchString(s.File.Text)
}

func (t *tableType) is(n *ir.Node) bool { return n.Is(ir.Name) && n.Name == t.name }

// useIn returns what a node does to a table, and the name by which it gets at it.
func (s *Scene) useIn(n *ir.Node, t *tableType) (tableUse, *ir.Node) {
	isPython, first := s.lang == code.Python, n.Kid(0)
	switch {
	case n.Is(ir.Binary) && isPython && n.Name == "in" && t.is(n.Kid(1)):
		return tableUse{holdsKey, t, n.Kids[:1]}, n.Kid(1)
	case n.Is(ir.Binary) && isPython && n.Name == "not in" && t.is(n.Kid(1)):
		return tableUse{lacksKey, t, n.Kids[:1]}, n.Kid(1)
	case n.Is(ir.Index) && t.is(first) && t.isMap && (isPython || s.lang == code.Go):
		return tableUse{fetches, t, n.Kids[1:]}, first
	case n.Is(ir.Member) && t.is(first) && n.Name == "size" && s.lang.IsScript():
		return tableUse{measures, t, nil}, first
	case !n.Is(ir.Call):
	case first.Text == "len" && t.is(n.Kid(1)) && s.now.Bindings["len"] == 0 && (isPython || s.lang == code.Go):
		return tableUse{measures, t, nil}, n.Kid(1)
	case first.Text == "delete" && t.is(n.Kid(1)) && s.now.Bindings["delete"] == 0 && s.lang == code.Go:
		return tableUse{removes, t, n.Kids[2:]}, n.Kid(1)
	case first.Is(ir.Member) && t.is(first.Kid(0)):
		return tableUse{s.accessBy(n, t), t, n.Kids[1:]}, first.Kid(0)
	}
	return tableUse{}, nil
}

// accessBy returns what a method does to a table, or 0. What one that alters it gives back is only
// known of a set in Java and Rust.
func (s *Scene) accessBy(call *ir.Node, t *tableType) access {
	lang := s.lang
	if lang.IsScript() {
		lang = code.JavaScript
	}
	for _, method := range tableMethods[lang] {
		fits := method.name == call.Kid(0).Name && method.arguments == len(call.Kids)-1 && (method.of == "" || method.of == "map" == t.isMap)
		fits = fits && !slices.ContainsFunc(call.Kids, func(argument *ir.Node) bool { return argument.Is(ir.Keyword) })
		isStatement := call.Whole != "" && !strings.HasPrefix(call.Whole, "return")
		if alters := method.access == puts || method.access == removes || method.access == addsKey && s.dialect.dynamic; fits && (!alters || isStatement) {
			return method.access
		}
	}
	return 0
}
