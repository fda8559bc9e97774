//go:build !cgo

package code

// HasGrammars reports whether this build can parse source files.
const HasGrammars = false

// Parse always returns [ErrNoGrammar]: the grammars are C code.
func Parse(Language, string) (*Node, error) { return nil, ErrNoGrammar }
