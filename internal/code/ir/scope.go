package ir

import "strings"

// Names returns the variables that an assignment target or a pattern mentions.
func Names(pattern *Node) []string {
	var names []string
	pattern.Walk(func(n *Node) bool {
		if n.Kind == Name && n.Name != "_" {
			names = append(names, n.Name)
		} else if n.IsDefaulted() {
			names = append(names, Names(n.Kid(0))...)
		}
		return !n.Is(Member, Index) && !n.IsDefaulted()
	})
	return names
}

const defaulted = "default"

// IsDefaulted recognises a part of a JavaScript pattern that has a default. Its slots are the part and the default.
func (n *Node) IsDefaulted() bool { return n.Is(Other) && n.Name == defaulted && len(n.Kids) == 2 }

// bindings calls bind for every variable that n declares or assigns.
func (n *Node) bindings(bind func(name string)) {
	var target *Node
	switch n.Kind {
	case Param, Catch:
		for name := range strings.FieldsFuncSeq(n.Name, func(r rune) bool { return strings.ContainsRune("{}[](),:=&*. \n", r) }) {
			bind(name)
		}
	case Is:
		if _, variable, _ := strings.Cut(n.Source(), " instanceof "+n.Name+" "); variable != "" {
			bind(variable) // Java's
		}
	case Assign, Each, Match, Quantifier:
		target = n.Kid(0)
	case Case:
		if n.Name == Binds {
			target = n.Kid(0)
		}
	}
	for _, name := range Names(target) {
		if IsVariable(name) || n.Kind == Assign {
			bind(name)
		}
	}
}

// IsVariable reports whether a name is written like a variable's, unlike that
// of a constant, a type or a path.
func IsVariable(name string) bool {
	name = strings.TrimLeft(name, "_$")
	return name == "" || (name[0] < 'A' || name[0] > 'Z') && !strings.ContainsAny(name, ".:")
}

// Types returns the declared type of every variable below n that has just one.
// A variable that is declared without one, or with two, maps to "".
func Types(n *Node) map[string]string {
	types := map[string]string{}
	n.Walk(func(d *Node) bool {
		if d.Is(Assign) && !d.Declares() && d.Type == "" {
			return true
		}
		d.bindings(func(name string) {
			typ := d.Type
			if earlier, seen := types[name]; seen && earlier != typ || name != d.Name && !d.Kid(0).Is(Name) {
				typ = ""
			}
			types[name] = typ
		})
		return true
	})
	return types
}

// Bindings counts how often each name is declared or assigned below n.
func Bindings(n *Node) map[string]int {
	count := map[string]int{}
	n.Walk(func(d *Node) bool {
		d.bindings(func(name string) { count[name]++ })
		if d.Kind == Func && d.Name != "" {
			count[d.Name]++
		}
		return true
	})
	return count
}

// Constants returns the declarations, outside any function, of the names that
// the file binds just once: for good, to a value made of literals, or to a collection of them.
// A literal constant within a function counts too, if only its own block has a word of it.
func Constants(file *Node, bindings map[string]int) map[string]*Node {
	constants := map[string]*Node{}
	for n := range Own(file) {
		if n.Is(Assign) && n.Kid(0).Is(Name) && bindings[n.Kid(0).Name] == 1 && (n.Name == Constant && isLiteral(n.Kid(1)) || IsCollection(n.Kid(1))) {
			constants[n.Kid(0).Name] = n
		}
	}
	file.Walk(func(block *Node) bool {
		for _, n := range block.Kids {
			if name := n.Kid(0); n.Is(Assign) && n.Name == Constant && name.Is(Name) && constants[name.Name] == nil && !IsVariable(name.Name) &&
				bindings[name.Name] == 1 && isLiteral(n.Kid(1)) && block.Is(Block) && strings.Count(file.Text, name.Name) == strings.Count(block.Text, name.Name) {
				constants[name.Name] = n
			}
		}
		return true
	})
	return constants
}

// Globals returns the assignments, outside any function, to the names that the file
// binds just once, to the result of a call or a literal that is no scalar.
func Globals(file *Node, bindings map[string]int) map[string]*Node {
	globals := map[string]*Node{}
	for n := range Own(file) {
		if n.Is(Assign) && n.Kid(0).Is(Name) && bindings[n.Kid(0).Name] == 1 && (n.Kid(1).Is(Call, New, Record, List) || IsBytes(n.Kid(1))) {
			globals[n.Kid(0).Name] = n
		}
	}
	return globals
}

// IsNullWord reports whether a text is some language's word for no value.
func IsNullWord(text string) bool {
	return text == "None" || text == "null" || text == "nil" || text == "undefined"
}

// IsBytes recognises Go's conversion of a literal text to bytes.
func IsBytes(n *Node) bool { return n.Kid(1).Is(String) && strings.HasPrefix(n.Text, "[]byte(") }

func isLiteral(n *Node) bool {
	if n.Is(Unary, Binary, Tuple) {
		for _, k := range n.Kids {
			if !isLiteral(k) {
				return false
			}
		}
		return true
	}
	return n.Is(Number, String, Char, Bool) || n.Is(Member, Call) && n.Milliseconds() > 0
}
