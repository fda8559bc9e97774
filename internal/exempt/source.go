package exempt

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

func judgeSource(e edit) string {
	lang := code.LanguageOf(e.path)
	mayAddTests := code.IsTestFile(e.path) || lang == code.Rust && strings.Contains(e.after, "test")
	if e.deleted || !mayAddTests && (e.added || !mayBeTrivia(lang, e.before, e.after)) {
		return ""
	}
	return compareTrees(e, mayAddTests)
}

func compareTrees(e edit, mayAddTests bool) string {
	lang := code.LanguageOf(e.path)
	oldRoot, newRoot, err := code.ParseBoth(lang, e.before, e.after)
	if err != nil || oldRoot.Broken || newRoot.Broken {
		return ""
	}
	before, after := newReducer(e.path, e.before, oldRoot), newReducer(e.path, e.after, newRoot)
	var m matcher
	if mayAddTests {
		m.mayAdd = (&additions{lang: lang, isTest: after.isTest, newFile: e.added, before: oldRoot}).allows
	}
	if !m.extends(before.file(), after.file()) {
		return ""
	}
	if len(m.added) > 0 {
		if !slices.ContainsFunc(m.added, func(n *code.Node) bool { return addsATest(lang, n) }) {
			return ""
		}
		return AddedTests
	}
	var reasons []string
	for _, reason := range []string{comments, types, renames, wording, version} {
		if !slices.Equal(before.erased[reason], after.erased[reason]) {
			reasons = append(reasons, reason)
		}
	}
	if len(reasons) == 0 {
		return layout
	}
	return strings.Join(reasons, ", ")
}

// A form is a syntax tree with its trivia taken out.
type form struct {
	kind, field, text string
	// line is set where a line break is part of the syntax: it holds a Python
	// line's indentation.
	line  string
	parts []*form
	node  *code.Node
}

// A matcher compares forms. The new one may have more parts where mayAdd agrees.
type matcher struct {
	mayAdd func(*code.Node) bool
	added  []*code.Node
}

func (m *matcher) extends(before, after *form) bool {
	if before.kind != after.kind || before.field != after.field || before.text != after.text || before.line != after.line {
		return false
	}
	mark, rest := len(m.added), before.parts
	for _, part := range after.parts {
		switch {
		case len(rest) > 0 && m.extends(rest[0], part):
			rest = rest[1:]
		case m.mayAdd != nil && part.node != nil && m.mayAdd(part.node):
			m.added = append(m.added, part.node)
		default:
			m.added = m.added[:mark]
			return false
		}
	}
	if len(rest) > 0 {
		m.added = m.added[:mark]
	}
	return len(rest) == 0
}
