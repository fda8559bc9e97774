// Package code reads source files into syntax facts that have one shape for
// every language. It imports nothing else of this module.
package code

import (
	"errors"
	"path"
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

var extensions = map[string]Language{
	".go": Go, ".py": Python, ".rs": Rust, ".java": Java, ".tsx": TSX,
	".js": JavaScript, ".jsx": JavaScript, ".mjs": JavaScript, ".cjs": JavaScript,
	".ts": TypeScript, ".mts": TypeScript, ".cts": TypeScript,
}

// LanguageOf returns the language of a file name, or "" if it has no grammar.
func LanguageOf(name string) Language {
	return extensions[strings.ToLower(path.Ext(name))]
}

// Reasons why a file has no syntax tree.
var (
	ErrNoGrammar = errors.New("no grammar for this file")
	ErrSyntax    = errors.New("the file does not parse")
)

// A Node is one node of a concrete syntax tree, tokens and comments included.
type Node struct {
	// Type is the grammar's name for the node, or the token itself.
	Type string
	// Field is the node's role in its parent, if the grammar names one.
	Field string
	// Named is false for keywords and punctuation.
	Named bool
	// Text is the node's source, which starts at byte Start of the file.
	Text  string
	Start int
	// Line and EndLine count from 1.
	Line, EndLine int
	Parent        *Node
	Children      []*Node
}

// Child returns the first child in the given role, or nil.
func (n *Node) Child(field string) *Node {
	for _, c := range n.Children {
		if c.Field == field {
			return c
		}
	}
	return nil
}
