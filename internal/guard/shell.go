// Package guard reads a shell command that a coding agent is about to run, and
// says whether it would get round the gate. It runs nothing.
//
// It deters and does not confine: a script file, or a word computed at run
// time, is beyond what it can see.
package guard

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands, inside a word, for text that only the shell could work out.
const Unknown = "\x00"

// maxDepth bounds shells within shells, and aliases of aliases.
const maxDepth = 8

// A Finding is what a command would do.
type Finding struct {
	// Denied says how the command gets round the gate, or is "".
	Denied string
	// Operations are its pushes and commits.
	Operations []Operation
	// Answers are the folders in which it runs "git sphinx answer". Only a trial
	// lets an agent do that, and the caller can tell one.
	Answers []string
}

// An Operation is one push or commit.
type Operation struct {
	Verb string // "push" or "commit"
	Dir  string
	// Options maps each option's long name to its value; Operands are the rest.
	Options  map[string]string
	Operands []string
	// After lists what runs before it in the same command and may change what it
	// sends: git commands by their verb, and any other program as "".
	After []string
}

// Has reports whether any of the options was given.
func (o Operation) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := o.Options[name]; return ok })
}

// Inspect reads command as if it ran in dir. alias returns what a git alias
// stands for there, or "".
func Inspect(command, dir string, alias func(dir, name string) string) Finding {
	r := &reader{alias: alias, defined: map[string]string{}}
	r.script(command, &scope{dir: dir, vars: map[string]string{}})
	return r.Finding
}

type reader struct {
	Finding
	alias func(dir, name string) string
	// defined holds the git aliases that the command itself has saved.
	defined map[string]string
	ran     []string
	steps   int
}

// scope is the state of one shell.
type scope struct {
	dir   string
	vars  map[string]string
	depth int
}

func (s *scope) child() *scope { return &scope{s.dir, maps.Clone(s.vars), s.depth + 1} }

func (r *reader) deny(how string) {
	if r.Denied == "" {
		r.Denied = strings.ReplaceAll(how, Unknown, "…")
	}
}

func (r *reader) script(text string, s *scope) {
	if r.steps++; s.depth > maxDepth || r.steps > 1000 {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err == nil {
		r.walk(file, s)
		return
	}
	// Another shell's syntax, perhaps. Its words can still be told apart.
	for _, part := range strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("\n;&|(){}", c) }) {
		if file, err := syntax.NewParser().Parse(strings.NewReader(part), ""); err == nil {
			r.walk(file, s)
		} else {
			r.call(strings.Fields(part), "", s)
		}
	}
}

func (r *reader) walk(node syntax.Node, s *scope) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			r.subshell(node.Stmts, s)
			return false
		case *syntax.CmdSubst:
			r.subshell(node.Stmts, s)
			return false
		case *syntax.DeclClause:
			assign(node.Args, s)
		case *syntax.BinaryCmd:
			r.pipe(node, s)
		case *syntax.Redirect:
			r.redirect(node, s)
		case *syntax.Stmt:
			if call, ok := node.Cmd.(*syntax.CallExpr); ok {
				r.simple(call, input(node, s), s)
			}
		}
		return true
	})
}

func (r *reader) subshell(statements []*syntax.Stmt, s *scope) {
	inner := &scope{s.dir, maps.Clone(s.vars), s.depth}
	for _, statement := range statements {
		r.walk(statement, inner)
	}
}

// pipe reads the text of `echo TEXT | sh` or `cat <<END | sh` as a script.
func (r *reader) pipe(node *syntax.BinaryCmd, s *scope) {
	from, okFrom := node.X.Cmd.(*syntax.CallExpr)
	to, okTo := node.Y.Cmd.(*syntax.CallExpr)
	if node.Op != syntax.Pipe && node.Op != syntax.PipeAll || !okFrom || !okTo {
		return
	}
	if source := fields(from.Args, s); len(source) > 0 && runsInput(fields(to.Args, s)) {
		r.script(strings.Join(source[1:], " ")+"\n"+input(node.X, s), s.child())
	}
}

func (r *reader) simple(call *syntax.CallExpr, stdin string, s *scope) {
	words := fields(call.Args, s)
	switch {
	case len(words) == 0:
		assign(call.Assigns, s)
	case words[0] == "cd" || words[0] == "pushd":
		s.dir = join(s.dir, append([]string{Unknown}, words[1:]...)[len(words)-1])
	case words[0] == "unset":
		for _, name := range words[1:] {
			s.vars[name] = ""
		}
	default:
		own := s.child()
		assign(call.Assigns, own)
		r.call(words, stdin, own)
	}
}

// call reads one program's arguments.
func (r *reader) call(words []string, stdin string, s *scope) {
	if len(words) == 0 {
		return
	}
	name, args := program(words[0]), words[1:]
	switch {
	case name == "git", name == "hub":
		r.git(args, s)
	case name == "git-sphinx":
		r.sphinx(args, environmentSettings(s.vars), s)
	case name == "git-push", name == "git-commit":
		r.git(append([]string{strings.TrimPrefix(name, "git-")}, args...), s)
	case name == "eval":
		r.script(strings.Join(args, " "), s)
	case isShell(name):
		r.script(shellScript(args, stdin), s)
	case slices.Contains(wrappers, name):
		r.wrapped(name, args, stdin, s)
	case slices.Contains(fileTools, name):
		r.touches(name, args, s)
		r.ran = append(r.ran, "")
	case !slices.Contains(bystanders, name):
		r.ran = append(r.ran, "")
	}
}

func join(dir, path string) string {
	if strings.HasPrefix(path, "~") || path == "-" {
		return filepath.Join(Unknown, path)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
