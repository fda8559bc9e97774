// Package manual derives all that describes the commands from their one
// definition: help, the reference page, the man pages and shell completion. It
// also finds the manual's topics.
package manual

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// A Command is what the manual says about one command.
type Command struct {
	// Name is the last word of Path, which is what a person types.
	Name, Path           string
	Summary, Description string
	Group                string
	Arguments            string
	Options              []Option
	Commands             []*Command
}

// An Option is a flag of a command.
type Option struct {
	// Names have their dashes, and the long one comes first.
	Names []string
	// Value names what the option takes, or is "" for a switch.
	Value   string
	Summary string
}

// Describe returns the visible part of a tree of commands, with those at its top
// in the order of groups.
func Describe(root *cli.Command, groups []string) *Command {
	c := describe(root, "git sphinx")
	slices.SortStableFunc(c.Commands, func(a, b *Command) int {
		return slices.Index(groups, a.Group) - slices.Index(groups, b.Group)
	})
	return c
}

func describe(cmd *cli.Command, path string) *Command {
	c := &Command{
		Name: cmd.Name, Path: path, Summary: cmd.Usage, Description: cmd.Description,
		Group: cmd.Category, Arguments: cmd.ArgsUsage,
	}
	for _, flag := range cmd.VisibleFlags() {
		if flag.Names()[0] != "help" {
			c.Options = append(c.Options, describeFlag(flag))
		}
	}
	for _, sub := range cmd.Commands {
		if !sub.Hidden {
			c.Commands = append(c.Commands, describe(sub, path+" "+sub.Name))
		}
	}
	return c
}

// describeFlag takes the name of the value from the word in backquotes.
func describeFlag(flag cli.Flag) Option {
	var o Option
	for _, name := range flag.Names() {
		o.Names = append(o.Names, "--"[:min(len(name), 2)]+name)
	}
	doc, ok := flag.(cli.DocGenerationFlag)
	if !ok {
		return o
	}
	o.Summary = doc.GetUsage()
	if !doc.TakesValue() {
		return o
	}
	o.Value = "VALUE"
	if parts := strings.SplitN(o.Summary, "`", 3); len(parts) == 3 {
		o.Value, o.Summary = parts[1], strings.Join(parts, "")
	}
	value := strings.Trim(cmp.Or(doc.GetDefaultText(), doc.GetValue()), `"`)
	if !slices.Contains([]string{"", "0", "0s"}, value) {
		o.Summary += " (default: " + value + ")"
	}
	return o
}

// Find follows words down the tree for as long as they name commands, and
// returns the command that it reached with the words that are left.
func (c *Command) Find(words ...string) (*Command, []string) {
	for _, sub := range c.Commands {
		if len(words) > 0 && sub.Name == words[0] {
			return sub.Find(words[1:]...)
		}
	}
	return c, words
}

// Names returns the names of the commands directly below c.
func (c *Command) Names() []string {
	var names []string
	for _, sub := range c.Commands {
		names = append(names, sub.Name)
	}
	return names
}

// withDescendants returns c, then all the commands below it.
func (c *Command) withDescendants() []*Command {
	all := []*Command{c}
	for _, sub := range c.Commands {
		all = append(all, sub.withDescendants()...)
	}
	return all
}

type group struct {
	title    string
	commands []*Command
}

func (c *Command) groups() []group {
	var groups []group
	for _, sub := range c.Commands {
		if title := cmp.Or(sub.Group, "Commands"); len(groups) == 0 || groups[len(groups)-1].title != title {
			groups = append(groups, group{title: title})
		}
		last := &groups[len(groups)-1]
		last.commands = append(last.commands, sub)
	}
	return groups
}

// operands is the part of the synopsis after the path, with its leading space.
func (c *Command) operands() string {
	var text string
	if len(c.Commands) > 0 {
		text += " COMMAND"
	}
	if len(c.Options) > 0 {
		text += " [OPTIONS]"
	}
	return strings.TrimRight(text+" "+c.Arguments, " ")
}

// about is the summary as a sentence, then the description.
func (c *Command) about() string {
	if c.Summary == "" {
		return c.Description
	}
	return strings.TrimSpace(strings.ToUpper(c.Summary[:1]) + c.Summary[1:] + ". " + c.Description)
}

func (o Option) label() string {
	return strings.TrimSpace(strings.Join(o.Names, ", ") + " " + o.Value)
}

// exitCodes is shown by the reference and the man page alike.
func exitCodes() []row {
	return []row{
		{"0", "done, or git may go on"},
		{"1", "the tool could not do its job, or the usage is wrong"},
		{"2", "refused: a check is needed, or a snapshot or question is out of date"},
		{"130", "cancelled"},
	}
}
