package term

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A display is a way of showing scenes to a person.
type display interface {
	// show replaces the scene, and does not wait for the person.
	show(scene)
	// await returns what the person does next.
	await(context.Context) (action, error)
	// close puts the terminal back as it was, and leaves the summary on it.
	close(summary)
}

// A phase says what a scene waits for.
type phase int

const (
	working  phase = iota // an examiner
	asking                // an answer to the view's question
	failed                // the person's way past a failure
	held                  // the person's word that git may go on
	finished              // the person, who is reading the last feedback of a practice
)

// A scene is all that a display shows at one time.
type scene struct {
	subject *subject
	view    quiz.View
	phase   phase
	// work names what is being waited for, and failure what went wrong.
	work    string
	failure error
	// last is what came of the question that was closed last, in any check.
	last *outcome
	// notice is what was said about an action that closed no question.
	notice *notice
}

// A subject is what one check is about.
type subject struct {
	title  string
	scope  *gate.Scope
	change *evidence.Change
	// number is its place among count checks, from 1.
	number, count int
}

// An outcome is a closed question with its feedback.
type outcome struct {
	subject  *subject
	question *quiz.Shown
	answer   string
	tone     tone
	headline string
	feedback string
}

// A notice is a remark. A display tells two apart by their address.
type notice struct{ text string }

// A tone says whether news is good.
type tone int

const (
	neutral tone = iota
	good
	bad
)

// A verb is a kind of thing that a person can do.
type verb int

const (
	answer verb = iota + 1
	explain
	dispute
	skip
	pause
	retry
	amend // go back to the question after a failure
	useBuiltin
	release
	leave // end a finished practice
)

// An action is something that a person does.
type action struct {
	verb     verb
	question string
	// text is the answer or the reason.
	text string
}

// An offer is an action that a person picks by its key or its word.
type offer struct {
	action
	key         rune
	word, label string
	// asks is the prompt for the action's reason, if it needs one.
	asks string
}

// offers returns what can be done in a scene, besides answering.
func (s scene) offers() []offer {
	switch s.phase {
	case held:
		return []offer{
			{action: action{verb: release}, key: 'y', word: "yes", label: "Yes, go on"},
			{action: action{verb: pause}, key: 'n', word: "no", label: "No, stop here; the pass waits for my word"},
		}
	case failed:
		offers := []offer{{action: action{verb: retry}, key: 'r', word: "retry", label: "Try again"}}
		if s.view.Question != nil {
			offers = append(offers, offer{action: action{verb: amend}, key: 'a', word: "answer", label: "Go back to the question"})
		}
		if s.view.CanUseBuiltin {
			offers = append(offers, offer{
				action: action{verb: useBuiltin}, key: 'b', word: "builtin", label: "Go on with the built-in examiner, which needs no model",
			})
		}
		return append(offers, s.waysOut()...)
	case asking:
		return append(s.helps(), s.waysOut()...)
	}
	return []offer{s.pauseOffer()}
}

func (s scene) helps() []offer {
	var offers []offer
	id := s.view.Question.ID
	if s.view.CoolUntil.IsZero() {
		label := "Explain this question (counts as a miss)"
		if s.view.Practice {
			label = "Explain this question"
		}
		offers = append(offers, offer{action: action{verb: explain, question: id}, key: 'e', word: "explain", label: label})
	}
	offers = append(offers, offer{
		action: action{verb: dispute, question: id}, key: 'd', word: "dispute",
		label: "Dispute this question", asks: "What is wrong with this question?",
	})
	if s.view.Disputable != "" {
		offers = append(offers, offer{
			action: action{verb: dispute, question: s.view.Disputable}, key: 'm', word: "missed",
			label: "Dispute the question that you missed", asks: "What is wrong with the missed question, or its grading?",
		})
	}
	return offers
}

func (s scene) waysOut() []offer {
	if s.view.Practice {
		return []offer{s.pauseOffer()}
	}
	return []offer{s.pauseOffer(), {
		action: action{verb: skip}, key: 's', word: "skip",
		label: "Skip the check, with a reason for the log", asks: "Why skip the check? The reason is logged.",
	}}
}

func (s scene) pauseOffer() offer {
	if s.view.Practice {
		return offer{action: action{verb: pause}, key: 'q', word: "quit", label: "Stop practising"}
	}
	return offer{action: action{verb: pause}, key: 'p', word: "pause", label: "Pause; your progress is kept"}
}

// progress returns how many questions are done, and of how many. Practices in a
// row have one question each, and count as one.
func (s scene) progress() (done, total int) {
	if s.view.Practice && s.subject.count > 1 {
		return s.subject.number - 1 + s.view.Completed, s.subject.count
	}
	return s.view.Completed, s.view.Total
}

func (s scene) heading() string {
	if s.subject.count > 1 && !s.view.Practice {
		return fmt.Sprintf("%s (check %d of %d)", s.subject.title, s.subject.number, s.subject.count)
	}
	return s.subject.title
}

// coolDown returns how long answers are still refused, in whole seconds.
func (s scene) coolDown() time.Duration {
	if s.view.CoolUntil.IsZero() {
		return 0
	}
	return max(time.Until(s.view.CoolUntil), 0).Truncate(time.Second) + time.Second
}

func (s scene) goOnQuestion() string {
	return fmt.Sprintf("The check has passed%s. Go on with the %s?", withMisses(s.view.Misses), s.subject.title)
}

// remarks says what the scope leaves out, and why it is as large as it is.
func (s *subject) remarks() string {
	remarks := s.scope.Notes
	if left := s.scope.Omissions(); left != "" {
		remarks = append([]string{"left out: " + left}, remarks...)
	}
	return safe.Line(strings.Join(remarks, "; "))
}

func withMisses(n int) string {
	if n == 0 {
		return ""
	}
	return " after " + say.Count(n, "miss")
}

// describe returns an error and its advice as sentences.
func describe(err error) string {
	return strings.TrimSpace(capitalised(err.Error()) + "\n" + capitalised(hint.Of(err)))
}

// capitalised leaves alone a text that starts with a name: a command, a setting,
// a file, or a provider before its colon.
func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word == "git" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
