//go:build cgo

package code

import (
	"context"
	"fmt"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// HasGrammars reports whether this build can parse source files.
const HasGrammars = true

var grammars = map[Language]func() *sitter.Language{
	Go: golang.GetLanguage, Python: python.GetLanguage, JavaScript: javascript.GetLanguage,
	TypeScript: typescript.GetLanguage, TSX: tsx.GetLanguage, Rust: rust.GetLanguage, Java: java.GetLanguage,
}

// Parse returns the root of a file's syntax tree.
func Parse(lang Language, src string) (*Node, error) {
	grammar, ok := grammars[lang]
	if !ok {
		return nil, ErrNoGrammar
	}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammar())
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(src))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrSyntax, err)
	}
	defer tree.Close()
	if tree.RootNode().HasError() {
		return nil, ErrSyntax
	}
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	return copyTree(cursor, src, nil), nil
}

func copyTree(cursor *sitter.TreeCursor, src string, parent *Node) *Node {
	at := cursor.CurrentNode()
	n := &Node{
		Type: at.Type(), Field: cursor.CurrentFieldName(), Named: at.IsNamed(),
		Text: src[at.StartByte():at.EndByte()], Start: int(at.StartByte()),
		Line: int(at.StartPoint().Row) + 1, EndLine: int(at.EndPoint().Row) + 1,
		Parent: parent,
	}
	if cursor.GoToFirstChild() {
		for more := true; more; more = cursor.GoToNextSibling() {
			n.Children = append(n.Children, copyTree(cursor, src, n))
		}
		cursor.GoToParent()
	}
	return n
}
