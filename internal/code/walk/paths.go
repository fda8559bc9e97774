package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// Paths are joined and cleaned as on a POSIX system, which a question states. The libraries differ on an
// absolute part, and on a slash at the end.

// pathOperations give a spoilt value where the result depends on the working directory.
var pathOperations = map[string]func(parts []string) value{
	"isAbsolute": func(parts []string) value { return truth(path.IsAbs(parts[0])) },
	"cleanPath":  func(parts []string) value { return textOf(path.Clean(parts[0])) },
	"joinPath":   func(parts []string) value { return textOf(path.Join(parts...)) },
	// Node keeps a slash at the end.
	"normalizePath": func(parts []string) value {
		joined := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
		if clean := path.Clean(joined); !strings.HasSuffix(joined, "/") || clean == "/" {
			return textOf(clean)
		}
		return textOf(path.Clean(joined) + "/")
	},
	"appendPath": func(parts []string) value { return textOf(appendPaths(parts)) },
	"resolvePath": func(parts []string) value {
		if joined := appendPaths(parts); path.IsAbs(joined) {
			return textOf(path.Clean(joined))
		}
		return value{}
	},
}

// appendPaths is Python's join, which cleans nothing and starts afresh at an absolute part.
func appendPaths(parts []string) (joined string) {
	for _, part := range parts {
		switch {
		case path.IsAbs(part):
			joined = part
		case joined == "" || strings.HasSuffix(joined, "/"):
			joined += part
		default:
			joined += "/" + part
		}
	}
	return joined
}

// folder is given to an input to which others are joined, and strayPaths to those others.
const folder = "/srv"

var strayPaths = []string{"a", "../a", "/a", "a/../b", "a..b", "a/../../b", "../srv2"}

// onPaths evaluates one of those operations. It reports false if an operand can be given no text.
func (m *machine) onPaths(n *ir.Node, operate func([]string) value, args []value) (value, bool) {
	if slices.ContainsFunc(args, func(arg value) bool { return !canBeText(arg) }) {
		return value{}, false
	}
	result := m.lazily(n, func(use) value {
		parts := make([]string, len(args))
		for i, arg := range args {
			parts[i] = m.readPath(n.Kid(len(n.Kids)-len(args)+i), arg, i == 0 && len(args) > 1)
		}
		if !strings.HasPrefix(n.Kid(0).Text, "path.") || m.dialect.script {
			m.assumePOSIX()
		}
		return derived(operate(parts))
	}, args...)
	if Operation(m.scene.lang, n) == "isAbsolute" {
		return result, true
	}
	return asPendingText(result), true
}

var namesWindows = lazy.Regexp(`_windows\.go\n|//go:build windows|win32 as path|path/win32|ntpath`)

// assumePOSIX states that, unless the file is written for Windows.
func (m *machine) assumePOSIX() {
	if namesWindows().MatchString(m.side.Path + "\n" + m.side.File.Text[:min(len(m.side.File.Text), 2000)]) {
		m.doubt()
	}
	m.note("it runs on Linux")
}

// givesTidyPath matches a call whose result is clean already, or is a bare name.
var givesTidyPath = lazy.Regexp(`\b(file)?path\.\w+\(|(?i:listdir|readdir|scandir)|\.Name\(\)|strconv\.|(?i:uuid)|hexdigest`)

// readPath reads an operand, and teaches its input the paths that suit its place.
func (m *machine) readPath(written *ir.Node, v value, isFolder bool) string {
	if v = m.settle(v, asText); v.in != nil && v.in.literal == nil {
		if !isFolder && givesTidyPath().MatchString(m.side.provenanceOf(written)) {
			m.doubt()
		}
		m.domain(v.in).uses |= map[bool]use{true: asFolder, false: asPath}[isFolder]
	}
	if v = m.read(v, asText); v.kind == null {
		m.refuse()
	} else if v.kind != text || strings.HasPrefix(v.str, "//") {
		m.doubt() // Python keeps two slashes at the start
	}
	return v.str
}

// pathsFor lists the paths worth trying for an input.
func (d *domain) pathsFor() (paths []value) {
	if d.uses&asFolder != 0 {
		return []value{textOf(folder)}
	}
	for _, stray := range strayPaths {
		paths = append(paths, textOf(stray))
	}
	return append(paths, slices.DeleteFunc(d.samplesOf(text), func(v value) bool { return d.uses&asContent != 0 && v.str != "" })...)
}

// isSeparator recognises the library's name for what stands between the parts of a path.
func (m *machine) isSeparator(n *ir.Node) bool {
	return slices.Contains(m.dialect.separators, n.Text) && !m.shadowed(strings.TrimPrefix(n.Text, "string("))
}

// separator returns that.
func (m *machine) separator() value {
	m.assumePOSIX()
	return textOf("/")
}
