package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fileTools can remove, replace or disable a file.
var fileTools = []string{"chmod", "cp", "ln", "mv", "rm", "sed", "tee", "truncate", "unlink"}

// touches denies removing or disabling the gate's own files.
func (r *reader) touches(tool string, args []string, s *scope) {
	given := func(match func(string) bool) bool { return slices.ContainsFunc(args, match) }
	switch {
	case tool == "chmod" && given(func(arg string) bool { return strings.HasSuffix(arg, "+x") || arg == "755" }):
		return
	case tool == "sed" && !given(func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place") }):
		return
	case tool == "cp" || tool == "ln": // these write only the last, and may add another hook to the folder
		if args = args[max(len(args)-1, 0):]; given(func(arg string) bool { return filepath.Base(arg) == "hooks" }) {
			return
		}
	}
	for _, arg := range args {
		if isGateFile(join(s.dir, arg)) {
			r.deny("'" + tool + "' on " + arg + " removes the hook or its records")
		}
	}
}

// redirect denies writing over the gate's own files.
func (r *reader) redirect(node *syntax.Redirect, s *scope) {
	writes := node.Op != syntax.DplOut && strings.Contains(node.Op.String(), ">")
	if target := text(node.Word, s); writes && isGateFile(join(s.dir, target)) {
		r.deny("it writes to " + target + ", which is the hook or one of its records")
	}
}

func isGateFile(path string) bool {
	_, inside, _ := strings.Cut("/"+filepath.ToSlash(path), "/.git/")
	return strings.HasPrefix(inside, "sphinx") || slices.ContainsFunc([]string{"hooks", "hooks/pre-push", "hooks/pre-commit"}, func(file string) bool {
		matched, _ := filepath.Match(inside, file) // the shell would expand a pattern
		return matched
	})
}
