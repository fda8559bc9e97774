package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/term"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func (a *app) quizCommand() *cli.Command {
	return &cli.Command{
		Name: "quiz", Category: groupLearn, Usage: "practise on any commits, for no receipt", ArgsUsage: "[RANGE]",
		Description: rangeHelp + " 'git quiz' is the same command. With no terminal, answers are read from standard input.",
		Flags:       append([]cli.Flag{countFlag(3)}, a.examinerFlags()...),
		Action:      a.inRepo(a.quiz),
	}
}

func countFlag(usual int) cli.Flag {
	return &cli.IntFlag{Name: "count", Aliases: []string{"n"}, Value: usual, Usage: "ask at most `N` questions", Validator: func(n int) error {
		if n < 1 {
			return errors.New("it must be 1 or more")
		}
		return nil
	}}
}

func (a *app) quiz(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	text, err := a.rangeArgument(ctx, cmd, g)
	if err != nil {
		return err
	}
	c, err := compare(ctx, g, text)
	if err != nil {
		return err
	}
	name := cmp.Or(text, fmt.Sprintf("%.7s..%.7s", c.Snapshot.Base, c.Snapshot.Head))
	if text == "" && c.Snapshot.Base == "" {
		name = c.Snapshot.Head[:7]
	}
	if len(c.Scope.Files) == 0 {
		a.say("%s has nothing to ask about: %s", name, cmp.Or(c.Scope.Omissions(), "it changes no file"))
		a.advise("name other commits, as in: git quiz HEAD~5..HEAD")
		return nil
	}
	var marks score
	options, change, err := a.quizOptions(ctx, g, c, viaTerminal)
	if err != nil {
		return err
	}
	check := ui.Check{Session: quiz.Practise(c, cmd.Int("count"), marks.counting(options)), Change: change}
	return a.practise(ctx, &marks, []ui.Check{check}, func(int) string { return "practice on " + name })
}

// A score counts the questions of a practice.
type score struct{ right, asked int }

// counting returns options for practice that keep the score.
func (s *score) counting(options quiz.Options) quiz.Options {
	remember := options.Closed
	options.WriteAhead = nil // there is no saved check to write ahead for
	options.Closed = func(q quiz.Question, missed bool) {
		if s.asked++; !missed {
			s.right++
		}
		remember(q, missed)
	}
	return options
}

// practise asks on the terminal, unless there is none or answers are piped in.
// Stopping early is no failure.
func (a *app) practise(ctx context.Context, marks *score, checks []ui.Check, title func(int) string) error {
	options, err := a.terminalOptions(ctx)
	if err != nil {
		return err
	}
	via, err := a.frontEnd(ctx)
	if err != nil {
		return err
	}
	if options.Title = title; via != "" && hasTerminal() && !a.inputIsPiped() {
		err = term.Run(ctx, checks, options)
	} else {
		err = term.RunLines(ctx, checks, options, a.stdin, a.stdout)
	}
	if marks.asked > 0 {
		a.say("%d of %d right; 'git sphinx drill' brings questions back, missed ones first", marks.right, marks.asked)
	}
	if errors.Is(err, ui.ErrPaused) {
		return nil
	}
	return err
}

func (a *app) inputIsPiped() bool {
	file, isFile := a.stdin.(*os.File)
	if !isFile {
		return true
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}
