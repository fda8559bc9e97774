package guard

import "strings"

// An option is one that the guard has to know: because it matters, or because
// the word after it is its value and must not be read as another option.
type option struct {
	short byte
	long  string
	takes valueRule
}

type valueRule int

const (
	nothing valueRule = iota
	value
	joinedValue // only in the same word, as in -Skey
)

var pushOptions = []option{
	{0, "no-verify", nothing},
	{0, "verify", nothing},
	{'n', "dry-run", nothing},
	{'d', "delete", nothing},
	{0, "all", nothing},
	{0, "branches", nothing},
	{0, "mirror", nothing},
	{0, "tags", nothing},
	{'h', "help", nothing},
	{'o', "push-option", value},
	{0, "repo", value},
	{0, "receive-pack", value},
	{0, "exec", value},
	{0, "recurse-submodules", value},
}

var commitOptions = []option{
	{'n', "no-verify", nothing},
	{0, "verify", nothing},
	{0, "dry-run", nothing},
	{'a', "all", nothing},
	{'i', "include", nothing},
	{'o', "only", nothing},
	{'p', "patch", nothing},
	{0, "interactive", nothing},
	{'h', "help", nothing},
	{'m', "message", value},
	{'F', "file", value},
	{'C', "reuse-message", value},
	{'c', "reedit-message", value},
	{'t', "template", value},
	{0, "author", value},
	{0, "date", value},
	{0, "cleanup", value},
	{0, "fixup", value},
	{0, "squash", value},
	{0, "trailer", value},
	{0, "pathspec-from-file", value},
	{'S', "gpg-sign", joinedValue},
	{'u', "untracked-files", joinedValue},
}

// parseOptions reads arguments by git's rules: options go anywhere before "--",
// short ones cluster, and long ones may be cut short.
func parseOptions(verb string, args []string) (options map[string]string, operands []string) {
	known := pushOptions
	if verb == "commit" {
		known = commitOptions
	}
	options = map[string]string{}
	for i := 0; i < len(args); i++ {
		var waiting string // an option whose value is the next word
		switch arg := args[i]; {
		case arg == "--" || arg == "--end-of-options":
			return options, append(operands, args[i+1:]...)
		case strings.HasPrefix(arg, "--"):
			waiting = longOption(known, arg[2:], options)
		case strings.HasPrefix(arg, "-") && arg != "-":
			waiting = shortOptions(known, arg[1:], options)
		default:
			operands = append(operands, arg)
		}
		if waiting != "" && i+1 < len(args) {
			i++
			options[waiting] = args[i]
		}
	}
	return options, operands
}

func longOption(known []option, word string, options map[string]string) (waiting string) {
	name, given, joined := strings.Cut(word, "=")
	for _, o := range known {
		// Shorter forms of these two could also mean --verbose, so git rejects them.
		if !strings.HasPrefix(o.long, name) || strings.HasSuffix(o.long, "verify") && !strings.Contains(name, "veri") {
			continue
		}
		if options[o.long] = given; o.long == "verify" {
			delete(options, "no-verify")
		}
		if o.takes == value && !joined {
			return o.long
		}
		break
	}
	return ""
}

func shortOptions(known []option, letters string, options map[string]string) (waiting string) {
	for i := range len(letters) {
		for _, o := range known {
			if o.short == 0 || o.short != letters[i] {
				continue
			}
			if options[o.long] = ""; o.takes == nothing {
				break
			}
			if options[o.long] = letters[i+1:]; o.takes == value && i+1 == len(letters) {
				return o.long
			}
			return ""
		}
	}
	return ""
}
