package manual

import (
	"embed"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

// The scripts only pass on what is typed, so they never go out of date.
//
//go:embed shells
var scripts embed.FS

// Shells returns the shells that have a completion script.
func Shells() []string { return []string{"bash", "fish", "zsh"} }

// CompletionScript returns the script with which a shell completes the commands.
func CompletionScript(shell string) (string, error) {
	if !slices.Contains(Shells(), shell) {
		return "", hint.Errorf("name one of "+strings.Join(Shells(), ", "), "there is no completion for the shell %q", shell)
	}
	script, err := scripts.ReadFile("shells/git-sphinx." + shell)
	return string(script), err
}

// Complete returns what the last of the words may become, a line each: the
// word, a tab and its summary. With nothing, the shell offers file names.
func (c *Command) Complete(words []string) string {
	if len(words) == 0 {
		words = []string{""}
	}
	var out strings.Builder
	last := len(words) - 1
	for _, candidate := range c.candidates(words[:last], strings.HasPrefix(words[last], "-")) {
		if strings.HasPrefix(candidate.label, words[last]) {
			out.WriteString(candidate.label + "\t" + candidate.text + "\n")
		}
	}
	return out.String()
}

func (c *Command) candidates(before []string, wantsOption bool) (rows []row) {
	cmd, rest := c.Find(before...)
	if cmd.Name == "help" && !wantsOption {
		cmd, rest = c.Find(rest...)
	}
	switch {
	case wantsOption:
		for _, o := range cmd.Options {
			rows = append(rows, row{o.Names[0], o.Summary})
		}
	case len(rest) > 0:
	case cmd.Name == "docs":
		for _, topic := range Topics() {
			rows = append(rows, row{topic.Name, topic.Title})
		}
	case cmd.Name == "completion":
		for _, shell := range Shells() {
			rows = append(rows, row{shell, "the script for " + shell})
		}
	default:
		for _, sub := range cmd.Commands {
			rows = append(rows, row{sub.Name, sub.Summary})
		}
	}
	return rows
}
