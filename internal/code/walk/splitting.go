package walk

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// The operations that cut a text into pieces. Languages differ most on the empty ones.

func split(s []string) value {
	if s[1] == "" {
		return value{}
	}
	return pieces(list, strings.Split(s[0], s[1]))
}

// splitTo is JavaScript's split with a limit, which drops the pieces past that.
func splitTo(limit int) func([]string) value {
	return func(s []string) value {
		if parts := strings.Split(s[0], s[1]); s[1] != "" {
			return pieces(list, parts[:min(len(parts), limit)])
		}
		return value{}
	}
}

// splitShort is Java's split, which drops the empty pieces at the end of a text that it has cut.
func splitShort(s []string) value {
	parts := strings.Split(s[0], s[1])
	for s[0] != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return pieces(list, parts)
}

// splitLines is Python's splitlines.
func splitLines(s []string) value {
	parts := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s[0]), "\n")
	if last := len(parts) - 1; parts[last] == "" {
		parts = parts[:last]
	}
	return pieces(list, parts)
}

// splitExtension is Python's os.path.splitext, to which the dots that start a name are part of it.
func splitExtension(s []string) value {
	name := strings.TrimLeft(s[0][strings.LastIndex(s[0], "/")+1:], ".")
	at := len(s[0])
	if dot := strings.LastIndex(name, "."); strings.Contains(s[0], `\`) {
		return value{}
	} else if dot >= 0 {
		at -= len(name) - dot
	}
	return pieces(tuple, []string{s[0][:at], s[0][at:]})
}

// parting cuts a text at the separator that find gives. A tuple holds the separator
// between the parts, and a text without one at its start or else its end.
func parting(find func(s, separator string) int, into kind, atStart bool) textOperation {
	return textOperation{arity: 2, separates: true, gives: into, samples: separated, compute: func(s []string) value {
		i, parts := find(s[0], s[1]), []string{s[0], "", ""}
		switch {
		case s[1] == "":
			return value{}
		case i >= 0 && into == list:
			parts = []string{s[0][:i], s[0][i+len(s[1]):]}
		case i >= 0:
			parts = []string{s[0][:i], s[1], s[0][i+len(s[1]):]}
		case into == list:
			parts = parts[:1]
		case !atStart:
			slices.Reverse(parts)
		}
		return pieces(into, parts)
	}}
}

// partingIfFound is Rust's form of that, which gives an Option.
func partingIfFound(find func(s, separator string) int) textOperation {
	return textOperation{arity: 2, separates: true, gives: variant, samples: separated, compute: func(s []string) value {
		i := find(s[0], s[1])
		if i < 0 {
			return option(value{}, false)
		}
		return option(pieces(tuple, []string{s[0][:i], s[0][i+len(s[1]):]}), true)
	}}
}

// pieces makes a list or a tuple of the parts of a text.
func pieces(into kind, parts []string) value {
	var items []value
	for _, part := range parts {
		items = append(items, derived(textOf(part)))
	}
	return compound(into, "", items...)
}

// plainSeparator matches a regular expression that stands for just one text, and captures that.
var plainSeparator = lazy.Regexp(`^(?:([\w\s,;:=/@#&_-]+)|\\([.|+*?^$]))$`)

// splitVariant returns the operation and the operands of a call of split. Java's takes a regular expression.
func (m *machine) splitVariant(n *ir.Node, op string, args []value) (string, []value) {
	last, once := n.Kids[len(n.Kids)-1], map[bool]string{true: "1", false: "2"}[m.dialect.floors]
	if m.dialect.identity {
		separator := plainSeparator().FindStringSubmatch(n.Kid(1).Name)
		if !n.Kid(1).Is(ir.String) || separator == nil || len(args) > 3 {
			return "", args
		}
		args = slices.Concat(args[:1], []value{textOf(separator[1] + separator[2])}, args[2:])
	}
	switch {
	case m.dialect.floors && len(args) == 1:
		return "fields", args
	case !m.dialect.script && len(args) == 3 && last.Text == once:
		return op + "Once", args[:2]
	case m.dialect.script && len(args) == 3 && (last.Text == "1" || last.Text == "2"):
		return op + "To" + last.Text, args[:2]
	case m.dialect.identity && len(args) == 2:
		return "splitShort", args
	case m.dialect.identity && last.Text == "-1":
		return op, args[:2]
	}
	return op, args
}

// traceTo marks the pieces of a text as coming from its input, so that what they are compared with teaches that.
func traceTo(d *domain, cut value) {
	for i, piece := range cut.items() {
		if traceTo(d, piece); piece.kind == text {
			cut.seq.items[i].from = d
		}
	}
}
