package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) answerCommand() *cli.Command {
	return &cli.Command{
		Name: "answer", Category: groupPlumbing, Usage: "answer one question, for editors and scripts", ArgsUsage: "ID",
		Description: "'git sphinx check --json' gives the ids. Choices go by number, as in 2 or 1,3. It is refused under a coding agent.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "question", Usage: "the `ID` of the question"},
			&cli.StringFlag{Name: "text", Usage: "the `ANSWER`"},
			&cli.BoolFlag{Name: "explain", Usage: "get the explanation instead, which counts as a miss"},
			&cli.StringFlag{Name: "dispute", Usage: "ask for a fresh judgement instead, for this `REASON`"},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.inRepo(a.answer),
	}
}

// tryRecord marks the repository that "git sphinx try" makes.
const tryRecord = "try"

// mayAnswer refuses a coding agent, except in a trial.
func mayAnswer(ctx context.Context, g *gate.Gate) error {
	refusal, trial := refuseAgent("answer a check"), false
	if refusal == nil {
		return nil
	}
	err := g.Store.View(ctx, func(tx *receipts.Tx) error {
		_, err := tx.Get(tryRecord, &trial)
		return err
	})
	if err != nil || !trial {
		return refusal
	}
	return nil
}

func (a *app) answer(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := errors.Join(mayAnswer(ctx, g), atMostOne(cmd, "text", "explain", "dispute")); err != nil {
		return err
	}
	if cmd.NArg() != 1 || !cmd.IsSet("question") || !cmd.IsSet("text") && !cmd.Bool("explain") && !cmd.IsSet("dispute") {
		return hint.New("an answer needs a check, a question and a text",
			"run: git sphinx answer ID --question QUESTION-ID --text ANSWER\n'git sphinx check --json' gives both ids")
	}
	c, err := findCheck(ctx, g, cmd.Args().First())
	if err != nil {
		return err
	}
	opened, err := a.sessions(ctx, g, viaJSON, c)
	if err != nil {
		return err
	}
	session, id := opened[0].Session, cmd.String("question")
	var result quiz.Result
	switch {
	case cmd.Bool("explain"):
		result, err = session.Explain(ctx, id)
	case cmd.IsSet("dispute"):
		result, err = session.Dispute(ctx, id, cmd.String("dispute"))
	default:
		result, err = session.Answer(ctx, id, cmd.String("text"))
	}
	if err != nil {
		return err
	}
	// The verdict stands, and is printed, even if no next question can be had.
	if next, err := session.Next(ctx); err == nil {
		result.View = next
	} else if !result.Over() {
		a.complain(offerBuiltin(fmt.Errorf("the answer is recorded, but there is no next question yet: %w", err), result.View))
	}
	return a.printResult(cmd, c, result)
}

type progressJSON struct {
	Completed int `json:"completed"`
	Total     int `json:"total"`
}

type resultJSON struct {
	ID        string          `json:"id"`
	Status    receipts.Status `json:"status"`
	Progress  progressJSON    `json:"progress"`
	Question  *quiz.Shown     `json:"question,omitempty"`
	Verdict   quiz.Verdict    `json:"verdict,omitempty"`
	Feedback  *string         `json:"feedback,omitempty"`
	Upheld    bool            `json:"upheld,omitempty"`
	Misses    int             `json:"misses"`
	CoolUntil time.Time       `json:"coolDownUntil,omitzero"`
	Held      bool            `json:"held,omitempty"`
}

func checkJSON(r quiz.Result) resultJSON {
	out := resultJSON{
		ID: r.ID, Status: r.Status, Progress: progressJSON{r.Completed, r.Total}, Question: r.Question,
		Verdict: r.Verdict, Upheld: r.Upheld, Misses: r.Misses, CoolUntil: r.CoolUntil, Held: r.Held,
	}
	if r.Verdict != "" || r.Feedback != "" {
		out.Feedback = &r.Feedback
	}
	return out
}

// printResult shows a check where there is no front end, with the command that
// answers it.
func (a *app) printResult(cmd *cli.Command, c *gate.Check, r quiz.Result) error {
	if cmd.Bool("json") {
		return a.printJSON(checkJSON(r))
	}
	write := func(format string, args ...any) { fmt.Fprintln(a.stdout, safe.Text(fmt.Sprintf(format, args...))) }
	headline := map[quiz.Verdict]string{quiz.Correct: "Right.", quiz.Incorrect: "Not right.", quiz.Ambiguous: "Not clear yet."}[r.Verdict]
	if r.Upheld {
		headline = "Upheld."
	}
	for _, text := range []string{headline, r.Feedback} {
		if text != "" {
			write("%s\n", text)
		}
	}
	switch q := r.Question; {
	case r.Held:
		write("The %s has passed, and is held. To let it go on:\n  git sphinx check --id %s --release", c.Snapshot.Describe(), c.Snapshot.ShortID())
	case r.Over():
		write("The %s has %s.", c.Snapshot.Describe(), r.Status)
	case q != nil:
		write("Question %d of %d for the %s, about %s:\n\n%s", r.Completed+1, r.Total, c.Snapshot.Describe(), safe.Line(q.Path), q.Prompt)
		for i, choice := range q.Choices {
			write("  %d. %s", i+1, choice)
		}
		if !r.CoolUntil.IsZero() {
			write("\nAnswers are taken again %s. If it cannot wait:\n  git sphinx skip --reason \"why\"", say.When(r.CoolUntil, time.Now()))
		}
		write("\nTo answer:\n  git sphinx answer %s --question %s --text %s", c.Snapshot.ShortID(), q.ID, answerForm(q.Kind))
	}
	return nil
}

// answerForm stands for the answer in a command that is printed.
func answerForm(kind quiz.Kind) string {
	return map[quiz.Kind]string{quiz.Text: "'YOUR ANSWER'", quiz.Choice: "NUMBER", quiz.Choices: "NUMBER,NUMBER"}[kind]
}
