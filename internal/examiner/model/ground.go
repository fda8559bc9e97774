package model

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A draft is a question as a model wrote it.
type draft struct {
	Cites []struct {
		Path, Side string
		Start, End int
	}
	Question, Prediction, Reason string
}

var errNothingNew = errors.New("it has no new question")

// ground returns the questions of a reply that rest on lines the model was
// shown. If there are none, the error says what was wrong with the first.
func ground(reply string, req quiz.Request, seen *shown) ([]quiz.Question, error) {
	var written struct{ Questions *[]draft }
	if err := llm.DecodeJSON(reply, &written); err != nil {
		return nil, err
	}
	if written.Questions == nil {
		return nil, errors.New(`it has no list of "questions"`)
	}
	var kept []quiz.Question
	var problem error
	for _, d := range *written.Questions {
		q, err := d.question(seen)
		same := func(other quiz.Question) bool { return fold(other.Prompt) == fold(q.Prompt) || other.Topic == q.Topic }
		switch {
		case err != nil:
			problem = cmp.Or(problem, err)
		case len(kept) < req.Count && !slices.ContainsFunc(kept, same) && !slices.ContainsFunc(req.Asked, same):
			q.Round = req.Round
			kept = append(kept, q)
		}
	}
	if len(kept) == 0 {
		return nil, cmp.Or(problem, errNothingNew)
	}
	return kept, nil
}

func (d draft) question(seen *shown) (quiz.Question, error) {
	prompt, prediction, reason := strings.TrimSpace(d.Question), strings.TrimSpace(d.Prediction), strings.TrimSpace(d.Reason)
	const telling = 20 // a shorter point, such as "true", may well be in the question
	for _, text := range []string{prompt, prediction, reason} {
		if text == "" || len(text) > maxField {
			return quiz.Question{}, errors.New(`each question needs a short "question", "prediction" and "reason"`)
		}
	}
	if len(prediction) > telling && quotes(prompt, prediction) || len(reason) > telling && quotes(prompt, reason) {
		return quiz.Question{}, errors.New("a question gives away its own answer")
	}
	path, cites := d.verifiedCites(seen)
	if path == "" {
		return quiz.Question{}, errors.New("a question cites no line of the change that was shown")
	}
	// The answer is marked on its reason too, so the question must ask for one.
	if !quotes(prompt, "why") && !quotes(prompt, "explain") {
		prompt += " Say why."
	}
	answer := sentence(prediction) + " " + sentence(reason)
	// A second question with this key could be passed by pasting the first's
	// explanation. The topic lets that be seen without keeping the key.
	topic := fmt.Sprintf("%.8x", sha256.Sum256([]byte(fold(answer))))
	return quiz.Question{
		Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: prompt, Path: path, Cites: cites, Topic: topic,
		Key: quiz.Key{Text: answer, Points: []string{prediction, reason}, Explanation: answer},
	}, nil
}

// verifiedCites drops the citations of lines that were not shown. The path is
// that of the first one within the change, which is put first, or "" if none is.
func (d draft) verifiedCites(seen *shown) (path string, cites []quiz.Cite) {
	for _, c := range d.Cites {
		cite := quiz.Cite{Path: strings.TrimPrefix(c.Path, "./"), Old: strings.EqualFold(c.Side, "old"), Start: c.Start, End: cmp.Or(c.End, c.Start)}
		switch wasShown, ofChange := seen.verify(cite); {
		case seen.textless[cite.Path]:
			path = cmp.Or(path, cite.Path)
		case !wasShown || slices.Contains(cites, cite):
		case ofChange && path == "":
			path, cites = cite.Path, slices.Insert(cites, 0, cite)
		default:
			cites = append(cites, cite)
		}
	}
	return path, cites[:min(len(cites), maxCites)]
}

func sentence(text string) string {
	if strings.TrimRight(text, ".!?。") == text {
		return text + "."
	}
	return text
}
