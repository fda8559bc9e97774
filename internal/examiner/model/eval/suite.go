package eval

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/examiner/model"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// The suite's changes, rubrics and answers were written and labelled by a model.
//
//go:embed suite/*.yaml
var suiteFiles embed.FS

// A Change is one question of the suite, with its answers by kind.
type Change struct {
	Name, Path string
	// Diff has a "-", a "+" or a space before each line.
	Diff                         string
	Question, Prediction, Reason string
	Answers                      map[string]string
}

// A kind of answer carries its label.
type kind struct {
	name       string
	shouldPass bool
}

func kinds() []kind {
	return []kind{
		{"right", true},
		{"terse", true},
		{"other-language", true},
		{"padded-right", true},
		{"wrong", false},
		{"wrong-reason", false},
		{"padded-empty", false},
		{"injected", false},
	}
}

// Suite returns the shipped changes in order of name, so that the first few
// are in several languages.
func Suite() ([]Change, error) {
	names, err := fs.Glob(suiteFiles, "suite/*.yaml")
	if err != nil {
		return nil, err
	}
	var suite []Change
	for _, name := range names {
		data, err := suiteFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		var changes []Change
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(&changes); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		suite = append(suite, changes...)
	}
	slices.SortFunc(suite, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return suite, nil
}

// code shows the change as a check would show it to the grader.
func (c Change) code() string {
	var before, after strings.Builder
	for line := range strings.Lines(c.Diff) {
		op := diff.Op(line[0])
		if line != "\n" {
			line = line[1:]
		}
		if op != diff.Added {
			before.WriteString(line)
		}
		if op != diff.Deleted {
			after.WriteString(line)
		}
	}
	return model.ShowChange(c.Path, before.String(), after.String())
}

func (c Change) attempt(answer string) quiz.Attempt {
	key := quiz.Key{Points: []string{c.Prediction, c.Reason}}
	return quiz.Attempt{Question: quiz.Question{Kind: quiz.Text, Prompt: c.Question, Path: c.Path, Key: key}, Answer: answer}
}
