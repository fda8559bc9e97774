package behaviour

import (
	"fmt"
	"math/rand/v2"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// What a question about a cause is worth: if callers can tell the difference, and if only a
// reader of the message can.
const causeWorth, messageWorth = 62, 38

// maxCauses bounds the questions about one file, in which such edits come by the dozen.
const maxCauses = 2

// A rewrap is a handler that the edit made to pass on more, or less, of its failure.
type rewrap struct {
	*change
	function      string
	before, after relay
}

// causes asks what an error still says of the failure that caused it.
func (c *change) causes() (found []Candidate) {
	if c.lang != code.Go && c.lang != code.Python {
		return nil
	}
	for was, fn := range c.editedFunctions() {
		if was == nil {
			continue
		}
		before, after := c.old.relaysIn(was), c.now.relaysIn(fn)
		for _, is := range after {
			isAlike := func(other relay) bool { return other.key == is.key }
			earlier, isOne := sole(before, isAlike)
			if _, isAlone := sole(after, isAlike); isOne && isAlone && earlier.keeps != is.keeps && len(found) < maxCauses {
				found = append(found, rewrap{c, fn.Name, earlier, is}.candidate())
			}
		}
	}
	return found
}

func (r rewrap) candidate() Candidate {
	worth := causeWorth
	if r.before.keeps.itself == r.after.keeps.itself && r.before.keeps.link == r.after.keeps.link {
		worth = messageWorth
	}
	return Candidate{Topic: r.topic(), Kind: Failure, Function: r.function, Line: r.after.exit.Line, OldLine: r.before.exit.Line, Worth: worth, Make: r.ask}
}

func (r rewrap) topic() string { return fmt.Sprintf("%s:cause:%s:%s", r.path, r.function, r.after.key) }

func (r rewrap) ask(seed uint64) (quiz.Question, bool) {
	where := fmt.Sprintf("line %d", r.after.exit.Line)
	if r.before.exit.Line != r.after.exit.Line {
		where += fmt.Sprintf(" (before: line %d)", r.before.exit.Line)
	}
	where += " of " + quote(walk.Shorten(r.function, 40))
	source := quote(walk.Shorten(r.after.source, codeWidth))
	prompt := fmt.Sprintf("Take the error that %s passes on, where:\n  %s returns an error, the cause\n", where, source)
	claims := [...]string{"it is the cause itself", "`errors.Is` finds the cause in it", "its message includes that of the cause"}
	if r.lang == code.Python {
		prompt = fmt.Sprintf("Take the exception that %s raises, where:\n  the handler has caught %s, the original\n", where, source)
		claims = [...]string{"it is the original itself", "its `__cause__` is the original", "its traceback includes that of the original"}
	}
	was, is := r.before.keeps, r.after.keeps
	listed, key := sorting{style: sortClaims, ask: "a letter for when it is true", labels: whenLabels}.list(shuffled(rand.New(rand.NewPCG(seed, 0)), []sortedCase{
		{text: claims[0], way: whenLetter(was.itself, is.itself)},
		{text: claims[1], way: whenLetter(was.link, is.link)},
		{text: claims[2], way: whenLetter(was.text, is.text)},
	}))
	key.Explanation += fmt.Sprintf("\nNow:\n  %s:%d %s\nBefore:\n  %s:%d %s", r.path, r.after.exit.Line, is.reason, r.old.path, r.before.exit.Line, was.reason)
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Topic: r.topic(), Path: r.path, Prompt: prompt + listed, Key: key,
		Cites: []quiz.Cite{r.cite([]*ir.Node{r.after.handler}, false), r.cite([]*ir.Node{r.before.handler}, true)},
	}, true
}
