//go:build unix

package stories

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestTerminalPassLetsTheSamePushGoOn(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees("push to origin/main · 1 file +1 -1")
	c.sees(prompt)
	c.sees("return tries > 2")
	c.press(enter)
	c.sees("Type an answer first")
	c.press("perhaps", enter)
	c.sees("Say which.")
	c.press(ctrlJ, rightAnswer, enter)
	c.sees("✓ Correct Yes. ✓ Check passed")
	c.exits("0")
	assert.True(t, d.pushed())
	assert.Contains(t, d.run(`cat "$EXAMINER_LOG"`), `"answer":"perhaps\n`+rightAnswer, "an ambiguous answer is kept")
	assert.Contains(t, d.run("git receipts --json"), `"via": "terminal"`)
	assert.NotContains(t, c.raw(), "SECRET-KEY")
}

func TestTerminalPasteIsOneAnswer(t *testing.T) {
	const paste = "First part.\r\rThe acknowledgement is last."
	for name, test := range map[string]struct{ term, keys string }{
		"marked":   {"xterm", "\x1b[200~" + paste + "\x1b[201~"},
		"unmarked": {"xterm", paste},
		"plain":    {"dumb", paste},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, "TERM="+test.term)
			c := d.start("git push")
			c.sees(prompt)
			c.press(test.keys)
			c.sees("is last.")
			c.press(enter)
			c.exits("0")
			log := d.run(`cat "$EXAMINER_LOG"`)
			assert.Equal(t, 1, strings.Count(log, `"op":"grade"`))
			assert.Contains(t, log, `"First part.\n\nThe acknowledgement is last."`)
		})
	}
}

func TestTerminalHoldsAPassAfterAMiss(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees(prompt)
	c.press(wrongAnswer, enter)
	c.sees("Look at which step")
	c.sees("Next Case")
	c.press(rightAnswer, enter) // typing goes straight on to the next question
	c.sees("1 of 2 done")
	c.sees("Next Case")
	c.press(rightAnswer, enter)
	c.sees("passed after 1 miss. Go on with the push to origin/main?")
	c.press("n")
	c.sees("is held")
	c.exits("1")
	require.False(t, d.pushed())

	c = d.start("git push")
	c.sees("Go on with the push")
	c.press("y")
	c.exits("0")
	assert.True(t, d.pushed())
}

func TestTerminalCoolDownLeadsToASkip(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees(prompt)
	for total := 2; total <= 4; total++ {
		c.press(escape, "e")
		c.sees(fmt.Sprintf("0 of %d done", total))
		c.sees(map[bool]string{false: "Next Case", true: "skip the check: esc, then s"}[total == 4])
	}
	c.press(rightAnswer, enter)
	c.sees("Not yet")
	c.press(escape, "s", "the site is down", enter)
	c.sees("skipped: the site is down")
	c.exits("0")
	assert.True(t, d.pushed())
	assert.NotContains(t, c.raw(), "Check passed")
}

func TestTerminalDisputeThenPause(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees(prompt)
	c.press(wrongAnswer, enter)
	c.sees("Next Case")
	c.press(escape, "m", "it is unfair", enter)
	c.sees("the miss is taken back")
	c.sees("question 1 of 1")
	c.press(escape, "p")
	c.sees("git sphinx check")
	c.exits("1")
	assert.False(t, d.pushed())
}

func TestTerminalKeepsTheAnswerThroughAFailure(t *testing.T) {
	d := newDesk(t, "SPHINX_COMMAND=test ! -e ../down && examiner")
	c := d.start("git push")
	c.sees(prompt)
	d.run("touch ../down")
	c.press(rightAnswer, enter)
	c.sees("Go on with the built-in examiner")
	d.run("rm ../down")
	c.press("r")
	c.exits("0")
	assert.True(t, d.pushed())
}

func TestTerminalOffersTheBuiltinExaminer(t *testing.T) {
	d := newDesk(t, "SPHINX_COMMAND=false")
	c := d.start("git push")
	c.sees("Go on with the built-in examiner")
	c.press("b")
	c.sees("enter answer")
	assert.Contains(t, d.run("git sphinx check --json"), `"examiner": "builtin"`)
}

func TestTerminalIsRestoredHoweverItEnds(t *testing.T) {
	signal := func(s syscall.Signal) func(*desk, *console) {
		return func(d *desk, _ *console) { d.run(fmt.Sprintf("kill -%d $(cat ../pid)", s)) }
	}
	for name, test := range map[string]struct {
		end  func(*desk, *console)
		code string
	}{
		"ctrl-c":  {func(_ *desk, c *console) { c.press(ctrlC) }, "130"},
		"sigterm": {signal(syscall.SIGTERM), "130"},
		"sighup":  {signal(syscall.SIGHUP), "130"},
		"pause":   {func(_ *desk, c *console) { c.press(escape, "p") }, "2"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			c := d.start(`sh -c 'echo $$ >../pid; exec git-sphinx check'`)
			c.sees(prompt)
			test.end(d, c)
			c.exits(test.code)
		})
	}
}

func TestTerminalEndsWhenThePushGoesStale(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees(prompt)
	d.Commit(gittest.Files{"app.py": "changed = 1\n"})
	c.sees("changed while Git was waiting")
	c.exits("1")
}

func TestTerminalFollowsAnotherFrontEnd(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push")
	c.sees(prompt)
	answer := func(text string) {
		d.run(`eval "$(git sphinx check | grep 'git sphinx answer' | sed 's/YOUR ANSWER/` + text + `/')"`)
	}
	answer(wrongAnswer)
	c.sees("moved on in another window")
	c.sees("question 1 of 2")
	answer(rightAnswer)
	answer(rightAnswer)
	c.exits("0")
	assert.True(t, d.pushed())
}

func TestTerminalTakesSeveralRefsInTurn(t *testing.T) {
	d := newDesk(t)
	c := d.start("git push origin main main:master")
	c.sees("(check 1 of 2)")
	c.sees(prompt)
	c.press(rightAnswer, enter)
	c.sees("Next Case")
	c.press(enter)
	c.sees("push to origin/master (check 2 of 2)")
	c.press(rightAnswer, enter)
	c.exits("0")
	assert.True(t, d.pushed())
}

func TestTerminalIsLeftAloneInTheBackground(t *testing.T) {
	d := newDesk(t)
	c := d.start("set -m; git push & wait $!")
	c.sees("run 'git sphinx check' in a terminal")
	c.exits("1")
}

func TestTerminalKeepsTypeAheadFromBeingAnAnswer(t *testing.T) {
	d := newDesk(t)
	c := d.start("until test -e ../go; do sleep 0.05; done; git push")
	c.press("git status", enter)
	c.sees("git status")
	d.run("touch ../go")
	c.sees(prompt)
	c.sees("┃ git status")
	c.press(ctrlC)
	c.exits("1")
	assert.NotContains(t, d.run(`cat "$EXAMINER_LOG"`), `"op":"grade"`)
}

func TestTerminalShowsEscapesAsText(t *testing.T) {
	for _, env := range []string{"NO_COLOR=please", "SPHINX_PLAIN=true", "ACCESSIBLE=1"} {
		t.Run(env, func(t *testing.T) {
			d := newDesk(t, env)
			d.Commit(gittest.Files{"a\x1b]0;name\a.py": "x = '\x1b]0;code\a'\n"})
			c := d.start("git push")
			c.sees(`a\x1b]0;name\a.py`)
			c.sees(`x = '\x1b]0;code\a'`)
			assert.NotContains(t, c.raw(), "\x1b]0;")
			assert.NotRegexp(t, `\x1b\[(\d+;)*[349]\d[;m]`, strings.NewReplacer("39;", "", "39m", "m", "49m", "m").Replace(c.raw()), "colour")
			assert.Equal(t, env == "NO_COLOR=please", strings.Contains(c.raw(), "\x1b"))
		})
	}
}

func TestPlainTerminal(t *testing.T) {
	d := newDesk(t, "TERM=dumb")
	c := d.start("git push")
	c.sees("Question 1 of 1")
	for _, step := range [][2]string{
		{":explian", ":dispute"},
		{":diff app.py", "2 + return tries > 2"},
		{":explain", "Question 1 of 2"},
		{rightAnswer, "Question 2 of 2"},
		{rightAnswer, "Type yes or no."},
		{"yes", "Check passed"},
	} {
		c.press(step[0], enter)
		c.sees(step[1])
	}
	c.exits("0")
	assert.True(t, d.pushed())
}

func TestPlainTerminalIsCancelled(t *testing.T) {
	d := newDesk(t, "TERM=dumb")
	c := d.start("git-sphinx check")
	c.sees(":help for the diff")
	c.press("half an ans", ctrlC)
	c.exits("130")
}

func TestTryOnATerminalLeavesNothingBehind(t *testing.T) {
	for keys, code := range map[string]string{rightAnswer + enter: "0", ctrlC: "130", escape + "p": "2"} {
		t.Run(code, func(t *testing.T) {
			d := newDesk(t)
			c := d.start("git sphinx try")
			c.sees(prompt)
			c.press(keys)
			c.exits(code)
			left, err := os.ReadDir(filepath.Join(d.Dir, "..", "tmp"))
			require.NoError(t, err)
			assert.Empty(t, left)
			assert.False(t, d.pushed())
			assert.JSONEq(t, "[]", d.run("git receipts --json"))
		})
	}
}

func TestPracticeOnATerminal(t *testing.T) {
	d := newDesk(t)
	c := d.start("git quiz -n 1 && git sphinx drill")
	c.sees(prompt)
	c.press(wrongAnswer, enter)
	c.sees("enter finish")
	c.press(enter)
	c.sees("0 of 1 right")
	c.sees("drill, first asked")
	c.sees("return tries > 2")
	c.press(rightAnswer, enter)
	c.sees("enter finish")
	c.press(enter)
	c.sees("1 of 1 right")
	c.exits("0")
}
