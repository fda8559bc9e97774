// Package exempt tells which edits need no question: prose, lockfiles, and
// trivia that the syntax tree proves harmless. Any doubt is not exempt.
//
// Source files are compared by reducing each side to a form from which the
// trivia is gone. The edit is exempt only if the forms are the same.
package exempt

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/structured"
)

// The reasons. An edit with several kinds of trivia lists them all.
const (
	prose    = "prose"
	lockfile = "lockfile"
	layout   = "layout"
	comments = "comments"
	types    = "type annotations"
	renames  = "renamed local"
	wording  = "message wording"
	version  = "version number"
)

// AddedTests is the reason for an edit that does nothing but add to tests.
const AddedTests = "added tests"

// Classify returns why an edit to a regular file is exempt, or "" if it is not.
// It calls load only if the content matters; a side that does not exist is nil.
// It is safe for concurrent use.
func Classify(path string, load func() (before, after []byte, err error)) (reason string) {
	judge := judgeOf(path)
	switch {
	case code.IsTestData(path):
		return ""
	case isLockfile(path):
		return lockfile
	case isProse(path):
		return prose
	case judge == nil:
		return ""
	}
	before, after, err := load()
	if err != nil || !isPlainText(before) || !isPlainText(after) {
		return ""
	}
	return judge(edit{path, string(before), string(after), before == nil, after == nil})
}

// NeedsGrammar reports whether the verdict on an edit to this path may depend
// on a grammar, so that a build without cgo cannot reach it.
func NeedsGrammar(path string) bool {
	return code.LanguageOf(path) != "" && !code.IsTestData(path)
}

type edit struct {
	path, before, after string
	added, deleted      bool
}

// judgeOf returns the function that reads this kind of file, or nil.
func judgeOf(path string) func(edit) string {
	switch {
	case code.HasGrammars && code.LanguageOf(path) != "":
		return judgeSource
	case structured.FormatOf(path) != "":
		return judgeSettings
	case isNotice(path):
		return judgeNotice
	case isVersionFile(path):
		return judgeVersionFile
	case versionLineOf(path) != nil:
		return judgeVersionLine
	case isPOM(path):
		return judgePOM
	}
	return nil
}

// isPlainText rules out text that a compiler and a grammar could split into
// lines differently, and the controls that make code look like a comment.
func isPlainText(text []byte) bool {
	if len(text) > code.MaxSource || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 ||
		bytes.Count(text, []byte("\r")) != bytes.Count(text, []byte("\r\n")) {
		return false
	}
	return !bytes.ContainsFunc(text, func(r rune) bool {
		return r == 0x85 || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
	})
}

// oneOf reports whether word is in a list of words that spaces separate.
func oneOf(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// hasAny reports whether text contains any of the parts.
func hasAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isWordByte(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// words returns the set of names in a text.
func words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < utf8.RuneSelf && !isWordByte(byte(r)) }) {
		set[word] = true
	}
	return set
}
