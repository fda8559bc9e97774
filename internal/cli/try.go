package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/trial"
	"github.com/git-sphinx/git-sphinx/internal/ui/term"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) tryCommand() *cli.Command {
	return &cli.Command{
		Name: "try", Category: groupStart, Usage: "push one commit through the quiz, in a temporary clone", ArgsUsage: "[REV]",
		Description: "The default is the one of the last 50 commits that makes the best quiz, or a small sample outside a repository. " +
			"Your repository is only read. With no terminal, it prints the question and keeps the clone for you to answer in.",
		Flags:  a.examinerFlags(),
		Action: a.try,
	}
}

func (a *app) try(ctx context.Context, cmd *cli.Command) (err error) {
	if err := a.vetTrial(ctx, cmd.Args()); err != nil {
		return err
	}
	via, err := a.trialFrontEnd(ctx)
	if err != nil {
		return err
	}
	t, err := trial.New()
	if err != nil {
		return err
	}
	kept := false
	defer func() {
		if !kept {
			err = errors.Join(err, t.Remove())
		}
	}()
	setup, err := a.fillTrial(ctx, t, cmd.Args().First())
	if err == nil && via == "" && !isOnPath() {
		setup.Program, err = t.KeepProgram()
	}
	if err == nil {
		err = t.Arm(ctx, setup)
	}
	if err != nil {
		return err
	}
	if !code.HasGrammars {
		a.say("this build has no grammars, so it asks what lines say and not what code does")
		a.advise("install a C compiler, and build again with CGO_ENABLED=1")
	}
	if via != "" {
		return a.tryWithPerson(ctx, t, via)
	}
	kept, err = a.tryWithoutTerminal(ctx, t, setup.Program)
	return err
}

// vetTrial finds the mistakes that need no clone to show.
func (a *app) vetTrial(ctx context.Context, args cli.Args) error {
	const advice = "give one commit, as in HEAD~2"
	if args.Len() > 1 {
		return hint.Errorf(advice, "'git sphinx try' got %d arguments", args.Len())
	} else if severalCommits().MatchString(args.First()) {
		return hint.Errorf(advice, "'git sphinx try' takes no range, but got %q", args.First())
	}
	s, err := a.settings(ctx)
	if err == nil && s.UsesModel() {
		_, err = llm.Locate(s.Provider(), s.Get("baseUrl"))
	}
	return err
}

// trialFrontEnd opens a browser only for a person who has asked for one.
func (a *app) trialFrontEnd(ctx context.Context) (string, error) {
	via, err := a.frontEnd(ctx)
	if err != nil || via != viaBrowser {
		return via, err
	}
	s, err := a.settings(ctx)
	if err != nil || !strings.EqualFold(s.Get("ui"), viaBrowser) {
		return "", err
	}
	return via, nil
}

// fillTrial puts the commit to push in a trial, and says which it is.
func (a *app) fillTrial(ctx context.Context, t *trial.Trial, rev string) (trial.Setup, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return trial.Setup{}, err
	}
	sample := func(why string) (trial.Setup, error) {
		a.say("%s, so this pushes a commit of a small sample project", why)
		return trial.Setup{Settings: s.Git}, t.Sample(ctx)
	}
	g, err := a.gate(ctx)
	if errors.Is(err, gitx.ErrNotRepository) && rev == "" {
		return sample("this is not a repository")
	} else if err != nil {
		return trial.Setup{}, err
	}
	setup := trial.Setup{Root: g.Repo.Root, Settings: s.Git}
	rules, err := g.Rules()
	if err == nil && g.Repo.Root != "" {
		setup.Rules = rules
	} else if rules, err = a.defaultRules(t, err); err != nil {
		return setup, err
	}
	commit, found := trial.Commit{}, true
	if rev == "" {
		commit, found, err = trial.Best(ctx, g, rules)
	} else {
		commit, err = trial.Find(ctx, g, rev)
	}
	if err != nil {
		return setup, err
	} else if !found {
		return sample("no recent commit here has a change to ask about")
	}
	a.say("pushing %.7s (%s) from a temporary clone; your repository is not touched", commit.ID, safe.Line(commit.Subject))
	return setup, t.Clone(ctx, g.Repo, commit)
}

// defaultRules stand in for rules that cannot be read. Those may have hidden
// files from a model, so none is used.
func (a *app) defaultRules(t *trial.Trial, fault error) (*gate.Rules, error) {
	if fault != nil {
		a.say("%s", fault)
		a.say("the trial uses the default rules and the built-in examiner instead")
	}
	a.flags = map[string]string{"provider": quiz.Builtin}
	return gate.LoadRules(t.Dir)
}

// trialEnviron hands this run's flags on to the hook.
func (a *app) trialEnviron(via string) []string {
	env := []string{"SPHINX_UI=" + via}
	for key, value := range a.flags {
		env = append(env, settings.Variable(key)+"="+value)
	}
	return env
}

func (a *app) tryWithPerson(ctx context.Context, t *trial.Trial, via string) error {
	// Git hides the hook's exit code, so only its words tell of a Ctrl-C.
	var said bytes.Buffer
	switch err := t.Push(ctx, io.MultiWriter(a.stderr, &said), a.trialEnviron(via)...); {
	case err == nil:
		a.say("that was a real push, and the temporary clone is now gone")
		a.advise("to check your own pushes, run 'git sphinx install' in your repository")
		return nil
	case ctx.Err() != nil:
		return err
	case strings.Contains(said.String(), "git sphinx: cancelled"):
		return exitCode(exitCancelled)
	}
	return hint.Refuse(errors.New("the push did not go on, and the temporary clone is now gone"), "run 'git sphinx try' to start again")
}

// tryWithoutTerminal has the push refused, and prints its question with the
// commands that answer it. It reports whether the trial is needed for that.
func (a *app) tryWithoutTerminal(ctx context.Context, t *trial.Trial, program string) (keep bool, err error) {
	var said bytes.Buffer
	pushErr := t.Push(ctx, &said, append(a.trialEnviron("none"), "SPHINX_WAIT=0s")...)
	repo, err := gitx.OpenAt(ctx, t.Work)
	if err != nil {
		return false, err
	}
	inside := &app{stdin: a.stdin, stdout: a.stdout, stderr: a.stderr, flags: a.flags, openedGate: gate.New(repo)}
	defer inside.close()
	g := inside.openedGate
	pending, err := g.Pending(ctx)
	if err != nil || len(pending) == 0 {
		fmt.Fprint(a.stderr, safe.Text(said.String()))
		return false, errors.Join(err, pushErr)
	}
	if err := g.Store.Update(ctx, func(tx *receipts.Tx) error { return tx.Put(tryRecord, true) }); err != nil {
		return false, err
	}
	for key, value := range a.flags { // so that the commands use the same examiner
		if _, err := repo.Run(ctx, "config", "--", "sphinx."+key, value); err != nil {
			return false, err
		}
	}
	options, change, err := inside.quizOptions(ctx, g, pending[0], viaJSON)
	if err != nil {
		return false, err
	}
	view, err := quiz.Open(g, pending[0], options).Next(ctx)
	if err != nil {
		return false, err
	}
	a.say("git refused the push, which needs a check; with no terminal to ask on, here is its question")
	term.PrintQuestion(a.stdout, change, view)
	a.printTrialCommands(t, program, pending[0], view.Question)
	return true, nil
}

func (a *app) printTrialCommands(t *trial.Trial, program string, c *gate.Check, q *quiz.Shown) {
	commands := []string{"cd " + safe.Shell(t.Work)}
	if program != "" {
		commands = append(commands, "export PATH="+safe.Shell(filepath.Dir(program))+`:"$PATH"`)
	}
	form := answerForm(q.Kind)
	commands = append(commands, fmt.Sprintf("git sphinx answer %s --question %s --text %s", c.Snapshot.ShortID(), q.ID, form))
	fmt.Fprintf(a.stdout, "\nTo answer (in this trial alone, a coding agent may too):\n  %s\n", strings.Join(commands, "\n  "))
	fmt.Fprintf(a.stdout, "Once the check has passed:\n  git push origin main\nTo clean up:\n  rm -rf %s\n", safe.Shell(t.Dir))
}

// isOnPath reports whether "git sphinx" would run this very program.
func isOnPath() bool {
	var files []os.FileInfo
	running, _ := os.Executable()
	named, _ := exec.LookPath("git-sphinx")
	for _, path := range []string{running, named} {
		info, err := os.Stat(path)
		if err != nil {
			return false
		}
		files = append(files, info)
	}
	return os.SameFile(files[0], files[1])
}
