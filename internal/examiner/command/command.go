// Package command is the examiner that runs a program of the person's choice:
// one process for each request, with JSON on its standard input and output.
package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const protocolVersion = 1

// An Examiner asks a command about one change.
type Examiner struct {
	// Command is run by the shell, in Dir.
	Command, Dir string
	Timeout      time.Duration
	Change       *evidence.Change
}

// Name implements [quiz.Examiner].
func (e *Examiner) Name() string { return "command" }

type question struct {
	Prompt string `json:"prompt"`
	Key    string `json:"key"`
	Path   string `json:"path"`
}

type writeRequest struct {
	Version int      `json:"version"`
	Op      string   `json:"op"`
	Count   int      `json:"count"`
	Context string   `json:"context"`
	Asked   []string `json:"asked"`
	Files   []file   `json:"files"`
	// Omitted counts the files in scope that did not fit.
	Omitted int `json:"omitted,omitempty"`
}

type gradeRequest struct {
	Version  int      `json:"version"`
	Op       string   `json:"op"`
	Question question `json:"question"`
	Answer   string   `json:"answer"`
	Dispute  string   `json:"dispute,omitempty"`
}

// Write implements [quiz.Examiner].
func (e *Examiner) Write(ctx context.Context, req quiz.Request) ([]quiz.Question, error) {
	request := writeRequest{Version: protocolVersion, Op: "write", Count: req.Count, Context: e.Change.Context(), Asked: []string{}}
	for _, q := range req.Asked {
		request.Asked = append(request.Asked, q.Prompt)
	}
	var err error
	if request.Files, err = e.files(ctx); err != nil {
		return nil, err
	}
	request.Omitted = len(e.Change.Files()) - len(request.Files)
	out, err := e.exchange(ctx, request, "")
	if err != nil {
		return nil, err
	}
	questions, err := parseQuestions(out)
	for i, q := range questions {
		if _, inScope := e.Change.File(q.Path); !inScope {
			questions[i].Path = request.Files[0].Path
		}
	}
	return questions, badReply(err)
}

func parseQuestions(out []byte) ([]quiz.Question, error) {
	var reply struct{ Questions []question }
	if err := unmarshal(out, &reply); err != nil {
		return nil, err
	} else if len(reply.Questions) == 0 {
		return nil, errors.New("it has no questions")
	}
	var questions []quiz.Question
	for _, q := range reply.Questions {
		if strings.TrimSpace(q.Prompt) == "" || strings.TrimSpace(q.Key) == "" {
			return nil, errors.New(`a question lacks its "prompt" or "key"`)
		}
		questions = append(questions, quiz.Question{Kind: quiz.Text, Basis: quiz.Behaviour, Prompt: q.Prompt, Path: q.Path, Key: quiz.Key{Text: q.Key}})
	}
	return questions, nil
}

// Grade implements [quiz.Examiner].
func (e *Examiner) Grade(ctx context.Context, attempt quiz.Attempt) (quiz.Grade, error) {
	q := attempt.Question
	key := cmp.Or(q.Key.Text, strings.Join(q.Key.Points, "\n"))
	out, err := e.exchange(ctx, gradeRequest{
		Version: protocolVersion, Op: "grade", Answer: attempt.Answer, Dispute: attempt.Dispute,
		Question: question{Prompt: q.Prompt, Key: key, Path: q.Path},
	}, key)
	if err != nil {
		return quiz.Grade{}, err
	}
	grade, err := parseGrade(out)
	return grade, badReply(err)
}

func parseGrade(out []byte) (quiz.Grade, error) {
	var grade quiz.Grade
	if err := unmarshal(out, &grade); err != nil {
		return quiz.Grade{}, err
	} else if !slices.Contains([]quiz.Verdict{quiz.Correct, quiz.Incorrect, quiz.Ambiguous}, grade.Verdict) {
		return quiz.Grade{}, fmt.Errorf(`its "verdict" is %.40q, not correct, incorrect or ambiguous`, grade.Verdict)
	}
	return grade, nil
}

// unmarshal does not quote the reply in its error, since that may hold a key.
func unmarshal(out []byte, into any) error {
	if len(bytes.TrimSpace(out)) == 0 {
		return errors.New("it is empty")
	} else if err := json.Unmarshal(out, into); err != nil {
		return fmt.Errorf("it is not the JSON object of the protocol: %w", err)
	}
	return nil
}

const advice = "check the command in sphinx.command, then run 'git sphinx check' again; 'git sphinx docs examiners' has the protocol"

func badReply(err error) error {
	if err == nil {
		return nil
	}
	return hint.Errorf(advice, "the examiner command's reply cannot be used: %w", err)
}
