package highlight

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

func describe(spans []Span) string {
	var out strings.Builder
	for _, s := range spans {
		if s.Class == Plain {
			out.WriteString(s.Text)
		} else {
			fmt.Fprintf(&out, "%s‹%s›", s.Class.String()[:3], s.Text)
		}
	}
	return out.String()
}

func TestLines(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.go", `if n := len(s); n > 1.5 { // "why"`, `key‹if› n := fun‹len›(s); n > con‹1.5› { com‹// "why"›`},
		{"a.go", "x := `a\\\n\n// b` + y.type", "x := str‹`a\\›\n\nstr‹// b`› + y.type"},
		{"a.py", "'''a\nb''' if None else \"c\\\"\"#d", "str‹'''a›\nstr‹b'''› key‹if› con‹None› key‹else› str‹\"c\\\"\"›com‹#d›"},
		{"a.rs", `fn f<'a>(s: &'a str) -> Id { 'x' }`, `key‹fn› f<'a>(s: &'a typ‹str›) -> typ‹Id› { str‹'x'› }`},
		{"run", "#!/usr/bin/env bash\necho $# it's", "com‹#!/usr/bin/env bash›\necho $# it's"},
		{"db/1.SQL", "Select 1 -- one", "key‹Select› con‹1› com‹-- one›"},
		{"ci.yml", "retries: 3 # few", "fun‹retries›: con‹3› com‹# few›"},
		{"notes.unknown", "if 1 // x", "if 1 // x"},
	} {
		var lines []string
		source := New(c.path, c.text)
		for i, spans := range Lines(c.path, c.text) {
			lines = append(lines, describe(spans))
			assert.Equal(t, spans, source.Line(i+1))
		}
		assert.Equal(t, c.want, strings.Join(lines, "\n"))
	}
}

func TestChangedWords(t *testing.T) {
	before := "if total > limit {\n\treturn nil\n}\n"
	after := "log.Print(\"checking\")\nif total >= a b {\n\tpanic(1)\n}\n"
	edit, lines := NewEdit("a.go", before, after), diff.Compare(before, after).Hunks(3)[0].Lines
	changed := func() (words []string) {
		for i, line := range lines {
			for _, span := range edit.Line(lines, i) {
				if span.Changed {
					words = append(words, string(line.Op)+span.Text)
				}
			}
		}
		return words
	}
	assert.Equal(t, []string{"-limit", "+= a b"}, changed(), "lines that share little have no marks")
}

func FuzzSpansKeepTheText(f *testing.F) {
	f.Add("a.go", "a := 'é' /* b\n*/ \"c\\", "a := 'e' /* b\r\n*/ \"c\\\"\n")
	f.Add("a.py", "'''\n\\", "''\xff\n\n")
	f.Add("a.rs", "''", "'")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		edit := NewEdit(path, before, after)
		for _, hunk := range diff.Compare(before, after).Hunks(3) {
			for i, line := range hunk.Lines {
				joined := ""
				for _, span := range edit.Line(hunk.Lines, i) {
					joined += span.Text
					require.True(t, utf8.ValidString(span.Text) || !utf8.ValidString(line.Text), "a span cuts a character")
				}
				require.Equal(t, line.Text, joined)
			}
		}
	})
}
