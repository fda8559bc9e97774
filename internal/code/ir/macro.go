package ir

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// IsMacro reports whether n calls a macro of Rust's, whose arguments are only tokens.
func (n *Node) IsMacro() bool {
	return n.Is(Call) && n.Kid(0).Is(Name) && strings.HasSuffix(n.Kid(0).Name, "!")
}

// OpenMacro puts expressions in place of a macro's tokens, if they read as such. What the
// macro does with them is not known, so they must not be run.
func (n *Node) OpenMacro() {
	if len(n.Kids) != 2 || !n.Kid(1).Is(Other) {
		return
	}
	tree, err := code.Parse(code.Rust, "fn f() {f("+n.Kid(1).Text+"\n)}")
	if err != nil {
		return
	}
	src := pick(tree, "#0/body/#0")
	if !src.Is("call_expression") || src.Broken {
		return
	}
	opened := Expression(code.Rust, src)
	opened.Walk(func(d *Node) bool {
		d.Line, d.End = d.Line+n.Line-1, d.End+n.Line-1
		return true
	})
	n.Kids = append(n.Kids[:1], opened.Kids[1:]...)
	n.seal(nil)
}
