package behaviour

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// The methods of a collection, and the functions, that are known neither to alter it nor to keep it.
const (
	readingMethods   = "contains containsAll includes has index indexOf count size length isEmpty get join some every find filter map forEach stream slice concat copy union"
	readingFunctions = "len Contains Index Join join sorted list set tuple frozenset enumerate min max sum any all str print format Errorf Sprintf addAll extend"
)

// bindingsOf counts how often a file binds each name. That takes in an import which gives
// another meaning to one of Python's built-in functions or exceptions.
func bindingsOf(lang code.Language, root *ir.Node) map[string]int {
	bindings := ir.Bindings(root)
	root.Walk(func(n *ir.Node) bool {
		if source, names, ok := strings.Cut(n.Name, " import "); ok && n.Is(ir.Effect) && !strings.HasPrefix(source, "from typing") {
			for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return strings.ContainsRune("(), \n", r) }) {
				if walk.Evaluates(lang, name) || strings.HasSuffix(name, "Error") && name != "JSONDecodeError" {
					bindings[name]++
				}
			}
		}
		return lang == code.Python
	})
	return bindings
}

// constantsOf returns a file's constants, less the collections that it may alter or replace.
func constantsOf(lang code.Language, root *ir.Node, bindings map[string]int) map[string]*ir.Node {
	constants := ir.Constants(root, bindings)
	maps.Copy(constants, steadyVariables(lang, root, bindings))
	declarationOf := func(use *ir.Node) *ir.Node {
		if use.Is(ir.Name, ir.Member) && ir.IsCollection(constants[use.Name].Kid(1)) {
			return constants[use.Name]
		}
		return nil
	}
	root.Walk(func(n *ir.Node) bool {
		if target := n.Kid(0); n.Is(ir.Assign, ir.Effect, ir.Borrow) && target.Is(ir.Index, ir.Member, ir.Slice) && declarationOf(target.Kid(0)) != nil {
			delete(constants, target.Kid(0).Name)
		}
		for slot, use := range n.Kids {
			declaration, isTarget := declarationOf(use), n.Is(ir.Assign) && slot == 0
			if declaration != nil && declaration != n && (isTarget || !isFrozen(lang, declaration.Kid(1)) && !onlyReads(n, slot)) {
				delete(constants, use.Name)
			}
		}
		return true
	})
	return constants
}

// steadyVariables returns the variables of a Go package or a Java class that are named and used as
// constants: the file gives each a text or a mask, and only reads it. One that it holds against a
// literal is there to be set from outside.
func steadyVariables(lang code.Language, root *ir.Node, bindings map[string]int) map[string]*ir.Node {
	steady := map[string]*ir.Node{}
	if lang != code.Go && lang != code.Java {
		return steady
	}
	for n := range ir.Own(root) {
		name, v := n.Kid(0), n.Kid(1)
		isMask := v.Is(ir.Binary) && v.Name == "<<" && v.Kid(0).Is(ir.Number) && v.Kid(1).Is(ir.Number)
		if n.Declares() && n.Name != ir.Constant && name.Is(ir.Name) && !ir.IsVariable(name.Name) && bindings[name.Name] == 1 && (isMask || v.Is(ir.String) && len(v.Name) > shortDefault) {
			steady[name.Name] = n
		}
	}
	root.Walk(func(n *ir.Node) bool {
		isLiteral := func(k *ir.Node) bool { return k.Is(ir.String, ir.Number) }
		if n.Is(ir.Borrow, ir.Switch) || n.Is(ir.Assign) && n.Kid(0).Is(ir.Member) || n.IsTest() && slices.ContainsFunc(n.Kids, isLiteral) {
			for _, k := range n.Kids {
				if k.Is(ir.Name, ir.Member) && (!n.Is(ir.Assign) || k == n.Kid(0)) {
					delete(steady, k.Name)
				}
			}
		}
		return len(steady) > 0
	})
	return steady
}

// shortDefault is the length up to which a variable's text, such as "dev", is likely to be replaced.
const shortDefault = 7

// aliasesOf returns the constants that a file sets to another, each with the last name of that one.
func aliasesOf(root *ir.Node) map[string]string {
	aliases := map[string]string{}
	for n := range ir.Own(root) {
		if name, v := n.Kid(0), n.Kid(1); n.Is(ir.Assign) && name.Is(ir.Name) && v.Is(ir.Name, ir.Member) && !ir.IsVariable(v.Name) {
			aliases[name.Name] = code.LastName(v.Name)
		}
	}
	return aliases
}

// isFrozen reports whether a collection is of a kind that nothing can alter.
func isFrozen(lang code.Language, collection *ir.Node) bool {
	return lang == code.Rust || collection.Is(ir.Call) && (collection.Kid(0).Name == "of" || collection.Kid(0).Name == "frozenset")
}

// onlyReads reports whether a node just reads the collection in one of its slots.
func onlyReads(n *ir.Node, slot int) bool {
	switch {
	case n.Is(ir.Member):
		return walk.Mentions(readingMethods, n.Name)
	case n.Is(ir.Call):
		return slot > 0 && walk.Mentions(readingFunctions, n.Kid(0).Name)
	case n.Is(ir.Binary):
		return n.Name != "&&" && n.Name != "||" && n.Name != "??"
	}
	return n.Is(ir.Index, ir.Each, ir.Quantifier, ir.Template, ir.Unary)
}
