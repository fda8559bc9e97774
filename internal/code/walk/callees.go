package walk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// What an opaque call does can only be told from the name of its callee.

// makesError reports whether a callee is named as one that builds an error, so
// that returning one is its success.
func makesError(name string) bool {
	word := firstWord(name)
	return word == "wrap" || word == "wrapf" || strings.HasSuffix(name, "Errorf") ||
		strings.HasSuffix(name, "Error") && name != "Error" || strings.HasSuffix(name, "Exception")
}

// unwrapsError recognises Go's calls that return an error which another wraps: neither a success nor a failure of theirs.
func unwrapsError(name string) bool { return name == "errors.Unwrap" || name == "errors.Cause" }

// needsObject matches JavaScript's built-ins that throw on a null.
var needsObject = lazy.Regexp(`^(Object\.(keys|values|entries)|Array\.from)$`)

var makesDuration = lazy.Regexp(`(^|\.)timedelta$|(^|[.:])Duration(\.of|::from_)\w+$`)

// spellsDuration recognises the making of a duration from a literal, which is no number that a premise could give.
func spellsDuration(call *ir.Node) bool {
	return (call.Kid(1).Is(ir.Number) || call.Kid(1).Is(ir.Keyword) && call.Kid(1).Kid(0).Is(ir.Number)) && makesDuration().MatchString(call.Kid(0).Text)
}

// firstWord returns the lower-case start of a camelCase or snake_case name.
func firstWord(name string) string {
	name = strings.TrimLeft(code.LastName(name), "_")
	for i, r := range name {
		if i > 0 && !unicode.IsLower(r) {
			return strings.ToLower(name[:i])
		}
	}
	return strings.ToLower(name)
}

// ChangesState reports whether a callee is named as one that gives another
// result each time, or changes its receiver.
func ChangesState(callee *ir.Node) bool {
	switch firstWord(callee.Name) {
	case "next", "read", "scan", "pop", "push", "consume", "advance", "take", "poll", "recv", "shift", "unshift",
		"append", "add", "insert", "remove", "delete", "clear", "extend", "put", "set", "setdefault", "write", "sort",
		"reverse", "splice", "truncate", "drain", "retain", "update", "discard", "reset", "chomp", "now", "random",
		"popleft", "popitem", "appendleft", "swap", "increment", "decrement", "offer", "enqueue", "dequeue", "heappop", "heappush":
		return true
	}
	return Mentions("entry computeIfAbsent", callee.Name) || strings.HasPrefix(callee.Name, "getAnd") || strings.HasPrefix(callee.Name, "fetch_") && Mentions("add sub", callee.Name[len("fetch_"):])
}

// MayNotReturn reports whether a callee is named as one that leaves the
// function, though it is not known to.
func MayNotReturn(lang code.Language, n *ir.Node) bool {
	callee := n.Source()
	if lang == code.Python && strings.HasSuffix(callee, "parser.error") || lang.IsScript() && callee == "notFound" {
		return true // argparse's and Next.js's
	}
	switch firstWord(callee) {
	case "abort":
		// As a method it cancels a request, but Python's libraries raise to do that.
		return !n.Is(ir.Member) || lang == code.Python || n.Kid(0).Text == "process"
	case "exit", "die", "fatal", "fatalf", "fatalln", "fail", "panic", "panicf", "throw", "rethrow", "raise", "bail", "goexit", "recover", "eval", "exec":
		return code.LastName(callee) != "exec" || callee == "exec"
	}
	return strings.HasSuffix(callee, "!") && slices.ContainsFunc([]string{"try", "ensure", "return", "ready", "assert", "_or"}, func(word string) bool {
		return strings.Contains(callee, word) && !strings.HasPrefix(callee, "debug_")
	})
}
