package guard

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/settings"
)

var (
	wrappers = []string{
		"builtin", "bun", "bundle", "bunx", "busybox", "caffeinate", "chronic", "command", "direnv", "doas", "dotenv", "env", "exec", "find",
		"flock", "gtimeout", "ionice", "mise", "nice", "noglob", "nohup", "npm", "npx", "parallel", "pipenv", "pnpm", "poetry", "rtk", "script",
		"setsid", "ssh-agent", "stdbuf", "su", "sudo", "time", "timeout", "unbuffer", "uv", "watch", "xargs", "yarn",
	}
	// lineTakers are the wrappers that take a whole command line after -c.
	lineTakers = []string{"flock", "npm", "npx", "script", "su"}
	// quoters take text, in which a command is only mentioned.
	quoters    = []string{"echo", "grep", "printf", "rg"}
	bystanders = []string{":", "[", "echo", "ls", "printf", "pwd", "set", "sleep", "test", "true"}
)

func isShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ksh", "zsh", "fish", "pwsh", "powershell"}, name)
}

// runsInput reports whether a command is a shell with no script but its input.
func runsInput(words []string) bool {
	return len(words) > 0 && isShell(program(words[0])) &&
		!slices.ContainsFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") })
}

func program(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

// wrapped finds the program behind env, sudo and their like. Their options are
// many, so it looks for the first word that names a program of interest.
func (r *reader) wrapped(wrapper string, args []string, stdin string, s *scope) {
	before := ""
	for i, word := range args {
		name, value, assigns := strings.Cut(word, "=")
		switch env := wrapper == "env"; {
		case env && (before == "-S" || before == "--split-string"), wrapper == "watch" && strings.Contains(word, " "):
			r.script(strings.Join(args[i:], " "), s.child())
			return
		case isInlineOption(before) && slices.Contains(lineTakers, wrapper):
			r.script(word, s.child())
			return
		case env && (before == "-C" || before == "--chdir"):
			s.dir = join(s.dir, word)
		case env && (before == "-u" || before == "--unset"):
			s.vars[word] = ""
		case env && name == "--unset":
			s.vars[value] = ""
		case assigns:
			s.vars[name] = value
		case isShell(program(word)), slices.Contains(fileTools, word), slices.Contains([]string{"git", "git-sphinx", "env"}, program(word)),
			wrapper != "find" && slices.Contains(quoters, word) && !strings.HasPrefix(before, "-"):
			r.call(args[i:], stdin, s)
			return
		}
		before = word
	}
	r.ran = append(r.ran, "")
}

// isInlineOption matches -c, alone or in a cluster, and PowerShell's -Command.
func isInlineOption(arg string) bool {
	return arg == "-Command" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
}

// shellScript returns the script that a shell is given with -c or as input.
func shellScript(args []string, stdin string) string {
	inline := false
	for _, arg := range args {
		if inline && !strings.HasPrefix(arg, "-") {
			return arg
		}
		inline = inline || isInlineOption(arg)
	}
	return stdin
}

// disguise denies passing for a person, by clearing a variable that marks an agent.
func (r *reader) disguise(verb string, s *scope) {
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if s.vars[name] == "" && settings.IsAgentMarker(name) {
			r.deny("it hides " + name + " from 'git " + verb + "'")
		}
	}
}
