package model

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const tutorSystem = `You help a programmer to understand a code change. Answer their question directly and briefly, in plain text for a terminal, in the language that they use.
Back each claim with the lines that show it, written as [path:12] or [path:12-15], or as [path:old:12] for deleted lines. Cite only lines that you have seen. If the code does not settle something, say so.

` + readingRules

// An Exchange is a question to the tutor and its answer.
type Exchange struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// A Lesson is a question for the tutor.
type Lesson struct {
	Question string
	// Earlier are the exchanges that it follows, oldest first.
	Earlier []Exchange
	// Stream is given the answer as it is written, and Activity each use of a
	// tool. Either may be nil.
	Stream, Activity func(text string)
}

// An Explanation is the tutor's answer.
type Explanation struct {
	Exchange
	// Cites are the answer's citations of lines that the model was shown.
	// Unverified are the others.
	Cites      []quiz.Cite `json:"citations"`
	Unverified []quiz.Cite `json:"unverified"`
}

// Explain answers a question about the change. It reads the evidence and
// nothing else, so it cannot know a check's questions or keys.
func (e *Examiner) Explain(ctx context.Context, lesson Lesson) (Explanation, error) {
	ctx, cancel := e.Client.WithTimeout(ctx)
	defer cancel()
	talk, err := e.investigation(ctx, tutorSystem, 0)
	if err != nil {
		return Explanation{}, err
	}
	out := Explanation{Exchange: Exchange{Question: evidence.Redact(lesson.Question)}}
	for _, earlier := range lesson.Earlier {
		talk.req.Messages = append(talk.req.Messages, llm.Message{Text: earlier.Question}, llm.Message{FromModel: true, Text: earlier.Answer})
	}
	talk.req.Messages = append(talk.req.Messages, llm.Message{Text: out.Question})
	talk.req.Stream, talk.tools.report = lesson.Stream, lesson.Activity
	talk.accept = func(text string) error {
		if out.Answer = strings.TrimSpace(text); out.Answer == "" {
			return errors.New("it has no text")
		}
		return nil
	}
	if err := talk.run(ctx); err != nil {
		return Explanation{}, err
	}
	out.Cites, out.Unverified = citesIn(out.Answer, talk.tools.seen)
	return out, nil
}

// citation matches [path:12-15], and a bare path.ext:12 too. Brackets around a
// name with no dot or slash are more likely a slice of code.
var citation = lazy.Regexp(`(?:\[([^\[\]:\n]+)|([\pL\pN_./-]+\.\pL\w*)):(old:)?(\d{1,9})(?:[-–](\d{1,9}))?`)

func citesIn(answer string, seen *shown) (verified, unverified []quiz.Cite) {
	verified, unverified = []quiz.Cite{}, []quiz.Cite{}
	for _, m := range citation().FindAllStringSubmatch(answer, -1) {
		start, _ := strconv.Atoi(m[4])
		end, _ := strconv.Atoi(m[5])
		cite := quiz.Cite{Path: strings.Trim(m[1]+m[2], "\"` "), Old: m[3] != "", Start: start, End: cmp.Or(end, start)}
		switch wasShown, _ := seen.verify(cite); {
		case slices.Contains(verified, cite) || slices.Contains(unverified, cite):
		case wasShown:
			verified = append(verified, cite)
		case strings.ContainsAny(cite.Path, "./"):
			unverified = append(unverified, cite)
		}
	}
	return verified, unverified
}
