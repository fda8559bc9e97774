//go:build cgo

package code

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"bytes"
	"sync"
	"unsafe"

	// Each links in a grammar, and with it the parser, for flatten.h.
	_ "github.com/smacker/go-tree-sitter/golang"
	_ "github.com/smacker/go-tree-sitter/java"
	_ "github.com/smacker/go-tree-sitter/javascript"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/rust"
	_ "github.com/smacker/go-tree-sitter/typescript/tsx"
	_ "github.com/smacker/go-tree-sitter/typescript/typescript"
)

// HasGrammars reports whether this build can parse source files.
const HasGrammars = true

// A grammar holds a language's names as Go strings, which all its nodes share.
type grammar struct {
	language      unsafe.Pointer
	types, fields []string
}

var grammars sync.Map // Language to *grammar

func grammarOf(lang Language) *grammar {
	if g, ok := grammars.Load(lang); ok {
		return g.(*grammar)
	}
	g := &grammar{language: tablesOf(lang)}
	if g.language == nil {
		return nil
	}
	for symbol := range C.ts_language_symbol_count(g.language) {
		g.types = append(g.types, C.GoString(C.ts_language_symbol_name(g.language, C.uint16_t(symbol))))
	}
	for field := range C.ts_language_field_count(g.language) + 1 {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(g.language, C.uint16_t(field))))
	}
	grammars.Store(lang, g)
	return g
}

func tablesOf(lang Language) unsafe.Pointer {
	switch lang {
	case Go:
		return C.tree_sitter_go()
	case Python:
		return C.tree_sitter_python()
	case JavaScript:
		return C.tree_sitter_javascript()
	case TypeScript:
		return C.tree_sitter_typescript()
	case TSX:
		return C.tree_sitter_tsx()
	case Rust:
		return C.tree_sitter_rust()
	case Java:
		return C.tree_sitter_java()
	}
	return nil
}

func parse(lang Language, src string) (*Node, error) {
	g := grammarOf(lang)
	if g == nil {
		return nil, ErrNoGrammar
	}
	text := C.CString(withoutVariance(lang, src))
	defer C.free(unsafe.Pointer(text))
	limits := C.flat_limits{nodes: maxNodes, depth: maxDepth, micros: C.uint64_t(maxParseTime.Microseconds())}
	flat := C.sphinx_flatten(g.language, text, C.uint32_t(len(src)), limits)
	if flat.nodes == nil {
		return nil, ErrTooLarge
	}
	defer C.free(unsafe.Pointer(flat.nodes))
	b := builder{
		grammar: g, src: src, flat: unsafe.Slice(flat.nodes, flat.count),
		nodes: make([]Node, flat.count), links: make([]*Node, flat.count),
	}
	return b.build(nil), nil
}

// A builder turns a flat tree into nodes, with two allocations in all.
type builder struct {
	*grammar
	src   string
	flat  []C.flat_node
	nodes []Node
	links []*Node
	next  int
}

func (b *builder) build(parent *Node) *Node {
	from, n := &b.flat[b.next], &b.nodes[b.next]
	b.next++
	*n = Node{
		Type: "ERROR", Field: b.fields[from.field], Named: bool(from.named), Broken: bool(from.broken),
		Text: b.src[from.start:from.end], Start: int(from.start),
		Line: int(from.row) + 1, EndLine: int(from.end_row) + 1, Parent: parent,
	}
	if int(from.symbol) < len(b.types) {
		n.Type = b.types[from.symbol]
	}
	if count := int(from.children); count > 0 {
		n.Children, b.links = b.links[:count:count], b.links[count:]
		n.bare = true
		for i := range n.Children {
			n.Children[i] = b.build(n)
			n.bare = n.bare && n.Children[i].Field == ""
		}
	}
	return n
}

// withoutVariance blanks the "in" and "out" of TypeScript's <in out T>, which
// the grammar predates. Offsets stay, and nodes take their text from the
// original, so blanking a word of a string or comment loses nothing.
func withoutVariance(lang Language, src string) string {
	if lang != TypeScript && lang != TSX {
		return src
	}
	text := []byte(src)
	for _, word := range []string{"in out ", "out ", "in "} {
		for at := 0; ; at += len(word) {
			next := bytes.Index(text[at:], []byte(word))
			if at += next; next < 0 || at+len(word) == len(text) {
				break
			}
			before, first := bytes.TrimRight(text[max(0, at-80):at], " \t\r\n"), text[at+len(word)]
			opens := bytes.HasSuffix(before, []byte("<")) || bytes.HasSuffix(before, []byte(","))
			ownLine := word != "in " && bytes.HasSuffix(bytes.TrimRight(text[max(0, at-80):at], " \t"), []byte("\n"))
			if (opens || ownLine) && 'A' <= first && first <= 'Z' {
				copy(text[at:], "       "[:len(word)])
			}
		}
	}
	return string(text)
}
