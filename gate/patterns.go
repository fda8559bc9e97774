package gate

import (
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/unicode/norm"
)

// patterns are gitignore patterns. The zero value matches nothing.
type patterns struct {
	lines  []string
	parsed []pattern
}

// A pattern is matched by go-git, but one folder at a time, as git does it:
// go-git alone would let "!*.md" reach into an ignored folder.
type pattern struct {
	gitignore.Pattern
	// depth is how many names of a path it takes, or 0 if a "**" leaves that open.
	depth int
	// floats is set if it can start in any folder.
	floats bool
}

func compilePatterns(lines []string) patterns {
	p := patterns{lines: lines}
	for _, line := range lines {
		// Go negates a class with "^" only, and git with "!" too.
		body, negated := strings.CutPrefix(strings.ReplaceAll(line, "[!", "[^"), "!")
		body, folder := strings.CutSuffix(body, "/")
		floats := !strings.Contains(body, "/") || strings.HasPrefix(body, "**/")
		body = "/" + strings.TrimPrefix(strings.TrimPrefix(body, "**/"), "/")
		if strings.HasSuffix(body, "/**") {
			body += "/*"
		}
		names := strings.Split(body[1:], "/")
		depth := len(names)
		for i, name := range names {
			if name == "**" {
				depth = 0
			} else { // within a name it is a plain wildcard
				names[i] = strings.ReplaceAll(name, "**", "*")
			}
		}
		if line = "/" + strings.Join(names, "/"); folder {
			line += "/"
		}
		if negated {
			line = "!" + line
		}
		p.parsed = append(p.parsed, pattern{Pattern: gitignore.ParsePattern(line, nil), depth: depth, floats: floats})
	}
	return p
}

func (p patterns) match(path string) bool {
	if len(p.parsed) == 0 {
		return false
	}
	names := strings.Split(norm.NFC.String(path), "/")
	for depth := 1; depth <= len(names); depth++ {
		result := gitignore.NoMatch
		for _, pattern := range slices.Backward(p.parsed) {
			if result = pattern.match(names[:depth], depth < len(names)); result != gitignore.NoMatch {
				break
			}
		}
		if result == gitignore.Exclude {
			return true
		}
	}
	return false
}

func (p pattern) match(names []string, isFolder bool) gitignore.MatchResult {
	for start := range names {
		if p.depth == 0 || p.depth == len(names)-start {
			if result := p.Match(names[start:], isFolder); result != gitignore.NoMatch {
				return result
			}
		}
		if !p.floats {
			break
		}
	}
	return gitignore.NoMatch
}

// parseIgnoreFile returns the patterns of an ignore file, less its comments.
func parseIgnoreFile(text string) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if line = cleanPattern(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// cleanPattern mends what would make git's syntax match nothing, silently, and
// so send a private file to an examiner: indentation, a comment after it, quotes
// around it, a leading "./", Windows separators and decomposed accents.
func cleanPattern(line string) string {
	if before, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " # "); !strings.HasSuffix(before, `\`) {
		line = line[:len(before)]
	}
	text := strings.TrimFunc(line, isBlank)
	if strings.HasSuffix(text, `\`) && strings.HasSuffix(line, `\ `) {
		text += " "
	}
	if n := len(text); n > 2 && text[0] == text[n-1] && strings.Contains(`"'`, text[:1]) {
		text = text[1 : n-1]
	}
	pattern := []byte(norm.NFC.String(text))
	for i := 0; i < len(pattern); i++ {
		switch rest := string(pattern[i:]); {
		case rest[0] != '\\':
		case len(rest) > 1 && strings.IndexByte(`\ #!?[]`, rest[1]) >= 0, i == 0 && strings.HasPrefix(rest, `\*`):
			i++ // an escape; but dist\* is far likelier a folder than a name with a star
		default:
			pattern[i] = '/'
		}
	}
	if rest, ok := strings.CutPrefix(string(pattern), "./"); ok {
		return "/" + rest
	}
	return string(pattern)
}
