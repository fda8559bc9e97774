//go:build !cgo

package code

// HasGrammars reports whether this build can parse source files.
const HasGrammars = false

func parse(Language, string) (*Node, error) { return nil, ErrNoGrammar }
