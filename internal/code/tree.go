// Package code reads source files into syntax facts that have one shape for
// every language. It imports nothing else of this module.
package code

import (
	"path"
	"slices"
	"strings"
)

// Language names a grammar.
type Language string

// The languages that have a grammar.
const (
	Go         Language = "go"
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Rust       Language = "rust"
	Java       Language = "java"
)

// LanguageOf returns the language of a file name, or "" if it has no grammar.
func LanguageOf(name string) Language {
	switch strings.ToLower(path.Ext(name)) {
	case ".go":
		return Go
	case ".py", ".pyi":
		return Python
	case ".js", ".jsx", ".mjs", ".cjs":
		return JavaScript
	case ".ts", ".mts", ".cts":
		return TypeScript
	case ".tsx":
		return TSX
	case ".rs":
		return Rust
	case ".java":
		return Java
	}
	return ""
}

// IsScript reports whether the language is JavaScript or a typed form of it.
func (l Language) IsScript() bool { return l == JavaScript || l == TypeScript || l == TSX }

// A Node is one node of a concrete syntax tree, tokens and comments included.
type Node struct {
	// Type is the grammar's name for the node, or the token itself.
	Type string
	// Field is the node's role in its parent, if the grammar names one.
	Field string
	// Named is false for keywords and punctuation.
	Named bool
	// Broken is set if the node is, or holds, a syntax error.
	Broken bool
	// bare is set if no child has a role, so that a long list is not searched for one.
	bare bool
	// Text is the node's source, which starts at byte Start of the file.
	Text  string
	Start int
	// Line and EndLine count from 1.
	Line, EndLine int
	Parent        *Node
	Children      []*Node
}

// Child returns the first child in the given role, or nil. A nil node has no
// children, so calls can be chained.
func (n *Node) Child(field string) *Node {
	if n == nil || n.bare {
		return nil
	}
	for _, c := range n.Children {
		if c.Field == field {
			return c
		}
	}
	return nil
}

// ChildOfType returns the first child that has one of the types, or nil.
func (n *Node) ChildOfType(types ...string) *Node {
	if n == nil {
		return nil
	}
	for _, c := range n.Children {
		if c.Is(types...) {
			return c
		}
	}
	return nil
}

// Is reports whether the node exists and has one of the types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.Type) }

// IsComment reports whether the node is a comment, in any language.
func (n *Node) IsComment() bool { return n.Is("comment", "line_comment", "block_comment") }

// Source returns the node's text, or "" for a nil node.
func (n *Node) Source() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// End returns the offset of the byte after the node.
func (n *Node) End() int { return n.Start + len(n.Text) }

// Holds reports whether other is the node or lies within it.
func (n *Node) Holds(other *Node) bool {
	return n != nil && n.Start <= other.Start && other.End() <= n.End()
}

// Parts returns the children that are neither tokens nor comments.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	var parts []*Node
	for _, c := range n.Children {
		if c.Named && !c.IsComment() {
			parts = append(parts, c)
		}
	}
	return parts
}

// Sibling returns the nearest node after (step 1) or before (step -1) this one
// in its parent that is not a comment, or nil.
func (n *Node) Sibling(step int) *Node {
	if n.Parent == nil {
		return nil
	}
	all := n.Parent.Children
	at, _ := slices.BinarySearchFunc(all, n.Start, func(c *Node, start int) int { return c.Start - start })
	for all[at] != n { // empty nodes share their start with the next
		at++
	}
	for at += step; at >= 0 && at < len(all); at += step {
		if !all[at].IsComment() {
			return all[at]
		}
	}
	return nil
}

// Within returns the nearest ancestor that has one of the types, or nil.
func (n *Node) Within(types ...string) *Node {
	for up := n.Parent; up != nil; up = up.Parent {
		if up.Is(types...) {
			return up
		}
	}
	return nil
}

// Walk visits the node and those below it in source order. It does not go
// below a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, c := range n.Children {
		c.Walk(visit)
	}
}
