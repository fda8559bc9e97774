package guard

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/safe"
)

var (
	// personal are the git sphinx commands that only the person may run.
	personal = []string{"pause", "skip", "uninstall"}
	// readers leave the branch, the index and the files alone.
	readers = []string{"branch", "config", "diff", "fetch", "log", "ls-files", "push", "remote", "rev-parse", "show", "sphinx", "status", "tag"}
	// writers are the other common verbs, which an alias cannot replace.
	writers = []string{"add", "checkout", "cherry-pick", "commit", "merge", "mv", "pull", "rebase", "reset", "restore", "revert", "rm", "stash", "switch"}
)

// git reads the arguments of git itself.
func (r *reader) git(args []string, s *scope) {
	settings := environmentSettings(s.vars)
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option, value, joined := strings.Cut(args[0], "=")
		args = args[1:]
		if !joined && len(args) > 0 && slices.Contains([]string{"-c", "-C", "--config-env", "--git-dir", "--work-tree", "--namespace", "--attr-source"}, option) {
			value, args = args[0], args[1:]
		}
		switch option {
		case "-c", "--config-env":
			key, value, _ := strings.Cut(value, "=")
			settings[strings.ToLower(key)] = value
		case "-C":
			s.dir = join(s.dir, value)
		case "--git-dir", "--work-tree":
			s.dir = Unknown
		}
	}
	if len(args) > 0 {
		r.verb(args[0], args[1:], settings, s)
	}
}

func (r *reader) verb(verb string, args []string, settings map[string]string, s *scope) {
	switch verb {
	case "push", "commit":
		r.operation(verb, args, settings, s)
	case "send-pack":
		r.deny("'git send-pack' pushes without running hooks")
	case "sphinx":
		r.sphinx(args, settings, s)
	case "config":
		r.config(args)
	case "rebase", "submodule":
		r.script(innerCommand(args), s.child())
	}
	if slices.Contains(readers, verb) {
		return
	}
	if slices.Contains(writers, verb) || !r.expand(verb, args, settings, s) {
		r.ran = append(r.ran, verb)
	}
}

// innerCommand returns what "rebase --exec" or "submodule foreach" would run.
func innerCommand(args []string) string {
	for i, arg := range args {
		rest := args[i+1:]
		switch line, joined := strings.CutPrefix(arg, "--exec="); {
		case joined:
			return line
		case (arg == "-x" || arg == "--exec") && len(rest) > 0:
			return rest[0]
		case arg == "foreach":
			return strings.Join(rest[max(0, slices.IndexFunc(rest, func(word string) bool { return !strings.HasPrefix(word, "-") })):], " ")
		}
	}
	return ""
}

// expand reads an alias in place of its name, and reports whether it was one.
func (r *reader) expand(name string, args []string, settings map[string]string, s *scope) bool {
	meaning, inline := settings["alias."+strings.ToLower(name)]
	if !inline {
		meaning, inline = r.defined[strings.ToLower(name)]
	}
	if !inline {
		meaning = r.alias(s.dir, name)
	}
	if meaning == "" {
		return false
	}
	inner := s.child()
	// Git hands its -c options on to what an alias runs, in this variable.
	for key, value := range settings {
		if key != "alias."+strings.ToLower(name) {
			inner.vars["GIT_CONFIG_PARAMETERS"] += " '" + key + "=" + value + "'"
		}
	}
	command, shell := strings.CutPrefix(meaning, "!")
	if !shell {
		command = "git " + command
	}
	for _, arg := range args {
		command += " " + safe.Shell(strings.ReplaceAll(arg, Unknown, "…"))
	}
	r.script(command, inner)
	return true
}

// environmentSettings returns the git settings that variables carry.
func environmentSettings(vars map[string]string) map[string]string {
	settings := map[string]string{}
	for name, key := range vars {
		if n, found := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); found {
			settings[strings.ToLower(key)] = vars["GIT_CONFIG_VALUE_"+n]
		}
	}
	for pair := range strings.SplitSeq(vars["GIT_CONFIG_PARAMETERS"], "' '") {
		key, value, _ := strings.Cut(strings.ReplaceAll(pair, "'", ""), "=")
		settings[strings.ToLower(strings.TrimSpace(key))] = value
	}
	return settings
}

func (r *reader) operation(verb string, args []string, settings map[string]string, s *scope) {
	op := Operation{Verb: verb, Dir: s.dir, After: slices.Clone(r.ran)}
	op.Options, op.Operands = parseOptions(verb, args)
	r.Operations = append(r.Operations, op)
	if op.Has("no-verify") {
		r.deny("it tells 'git " + verb + "' not to run its hooks")
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if controlsGate(key) {
			r.deny("it overrides " + key + " for 'git " + verb + "'")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if switchesOff(name, s.vars[name]) {
			r.deny("it sets " + name + " for 'git " + verb + "'")
		}
	}
	r.disguise(verb, s)
}

// controlsGate reports whether a git setting decides if the gate runs, or what it leaves out.
func controlsGate(key string) bool {
	return slices.Contains([]string{"core.hookspath", "include.path", "hook.pre-push.enabled", "hook.pre-commit.enabled", "sphinx.hookprogram", "sphinx.trunk"}, key) ||
		strings.HasPrefix(key, "hook.sphinx")
}

func switchesOff(name, value string) bool {
	switch name {
	case "HUSKY", "LEFTHOOK":
		return value == "0" || value == "false"
	case "SKIP", "LEFTHOOK_EXCLUDE":
		return strings.Contains(value, "sphinx")
	}
	return slices.Contains([]string{"SPHINX_REST", "SPHINX_TRUNK"}, name) && value != ""
}

// config denies writing a setting that controls the gate; reading one is fine.
func (r *reader) config(args []string) {
	for i, arg := range args[:max(len(args)-1, 0)] {
		if name, isAlias := strings.CutPrefix(strings.ToLower(arg), "alias."); isAlias {
			r.defined[name] = args[i+1]
		}
	}
	given := func(words ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
	}
	at := slices.IndexFunc(args, func(arg string) bool { return controlsGate(strings.ToLower(arg)) })
	if at < 0 || given("get", "--get", "--get-all", "--get-regexp") {
		return
	}
	hasValue := slices.ContainsFunc(args[at+1:], func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	if hasValue || given("unset", "--unset", "--unset-all", "remove-section", "--remove-section") {
		r.deny("it changes " + args[at])
	}
}

func (r *reader) sphinx(args []string, settings map[string]string, s *scope) {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	switch {
	case at < 0, len(args) == at+2 && (args[at+1] == "--help" || args[at+1] == "-h"):
	case args[at] == "push":
		r.operation("push", args[at+1:], settings, s)
	case args[at] == "answer":
		r.Answers = append(r.Answers, s.dir)
	case args[at] == "check" && slices.Contains(args, "--release"):
		r.deny("only the person may let a held pass go on")
	case args[at] == "check":
		r.disguise("sphinx check", s)
	case slices.Contains(personal, args[at]):
		r.deny("'git sphinx " + args[at] + "' is for the person to run, not an agent")
	}
}
