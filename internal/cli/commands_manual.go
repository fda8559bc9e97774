package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/manual"
)

// The library takes its printer of help from a variable.
func init() {
	cli.HelpPrinter = func(w io.Writer, _ string, subject any) {
		if cmd, ok := subject.(*cli.Command); ok {
			found, _ := described().Find(cmd.Path()[1:]...)
			fmt.Fprint(w, found.Help())
		}
	}
}

// described returns the commands as they are defined. A tree that has run would
// show the flags that it was given as their defaults.
func described() *manual.Command {
	groups := []string{groupStart, groupDaily, groupLearn, groupModels, groupTeams, groupManual, groupPlumbing}
	return manual.Describe(new(app).root(), groups)
}

func (a *app) manualCommands() []*cli.Command {
	return []*cli.Command{
		{
			Name: "help", Category: groupManual, Usage: "list the commands, or describe one", ArgsUsage: "[COMMAND]",
			Action: a.help,
		},
		{
			Name: "docs", Category: groupManual, Usage: "print a page of the manual, or list them", ArgsUsage: "[TOPIC]",
			Description: "Git turns 'git sphinx --help' into a look-up of the man page, which a build from source lacks until it is installed.",
			Flags: []cli.Flag{
				&cli.BoolFlag{Name: "install-man", Usage: "install the man pages in your home folder, where man finds them"},
				&cli.StringFlag{Name: "dir", Usage: "with --install-man, put them in `DIR`/man1 instead"},
			},
			Action: a.docs,
		},
		{
			Name: "completion", Category: groupManual, Usage: "print the completion script for bash, zsh or fish", ArgsUsage: "SHELL",
			Description: "Have your shell read it as it starts; 'git sphinx docs release' has the line for each.",
			Action:      a.completion,
		},
		{
			Name: "complete", Hidden: true, ArgsUsage: "WORD...", SkipFlagParsing: true, HideHelp: true,
			Action: func(_ context.Context, cmd *cli.Command) error {
				return a.print(described().Complete(cmd.Args().Slice()))
			},
		},
		a.versionCommand(),
	}
}

func (a *app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)
	return err
}

// help also takes the name of a topic, since people try that.
func (a *app) help(_ context.Context, cmd *cli.Command) error {
	found, rest := described().Find(cmd.Args().Slice()...)
	if len(rest) == 0 || len(found.Commands) == 0 {
		return a.print(found.Help())
	} else if topic, err := manual.FindTopic(cmd.Args().First()); err == nil && len(rest) == cmd.NArg() {
		return a.print(topic.Text)
	}
	return unknownCommand(found.Names(), found.Path, rest[0])
}

func (a *app) docs(ctx context.Context, cmd *cli.Command) error {
	switch install := cmd.Bool("install-man"); {
	case cmd.NArg() > 1 || install && cmd.Args().Present():
		return hint.New("'git sphinx docs' takes one topic, or --install-man", "run 'git sphinx docs' for the topics")
	case install:
		return a.installManPages(ctx, cmd.String("dir"))
	case cmd.IsSet("dir"):
		return hint.New("--dir says where the man pages go", "add --install-man")
	case !cmd.Args().Present():
		return a.print(manual.Contents())
	}
	topic, err := manual.FindTopic(cmd.Args().First())
	if err != nil {
		return err
	}
	return a.print(topic.Text)
}

func (a *app) installManPages(ctx context.Context, dir string) (err error) {
	pages, done := described().ManPages(version), manual.Installation{Root: dir}
	if dir == "" {
		done, err = manual.InstallManPages(ctx, pages)
	} else {
		err = manual.WriteManPages(dir, pages)
	}
	if err != nil {
		return err
	}
	a.say("installed the man pages in %s", done.Root)
	if done.ListedIn != "" {
		a.say("named that folder in %s, so that man searches it", done.ListedIn)
	}
	a.advise(done.Advice)
	return nil
}

func (a *app) completion(_ context.Context, cmd *cli.Command) error {
	if cmd.NArg() != 1 {
		return hint.New("'git sphinx completion' takes one shell", "name it, as in: git sphinx completion bash")
	}
	script, err := manual.CompletionScript(cmd.Args().First())
	if err != nil {
		return err
	}
	return a.print(script)
}
