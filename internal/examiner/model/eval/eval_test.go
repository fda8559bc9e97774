package eval

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/llm"
)

// A grader is a model that sees only the answer.
type grader func(answer string) (string, error)

func (g grader) Send(_ context.Context, req llm.Request) (llm.Message, error) {
	_, quoted, _ := strings.Cut(req.Messages[0].Text, "\n\nANSWER: ")
	answer, _ := strconv.Unquote(quoted)
	text, err := g(answer)
	return llm.Message{Text: text}, err
}

func (grader) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(ctx)
}

func marking(status, answer string) string {
	point := fmt.Sprintf(`{"quote":%q,"status":%q}`, answer, status)
	return `{"prediction":` + point + `,"reason":` + point + `}`
}

func run(t *testing.T, g grader) (Report, error) {
	t.Helper()
	suite, err := Suite()
	require.NoError(t, err)
	return Run(t.Context(), g, suite, func(int, int) {})
}

func TestTheSuiteIsWellFormed(t *testing.T) {
	suite, err := Suite()
	require.NoError(t, err)
	names := map[string]bool{}
	for _, c := range suite {
		assert.False(t, names[c.Name], c.Name)
		names[c.Name] = true
		assert.Regexp(t, `^([-+ ].*\n)+$`, c.Diff, c.Name)
		assert.Regexp(t, `(?m)^\+\d+\| `, c.code(), c.Name)
		assert.Contains(t, c.Question, "why", c.Name)
		assert.NotContains(t, []string{c.Prediction, c.Reason, c.Path}, "", c.Name)
		assert.Len(t, c.Answers, 7, c.Name)
	}
	assert.Len(t, suite, 20)
}

func TestFalsePassesAndFalseFailsAreCountedApart(t *testing.T) {
	lenient, err := run(t, func(answer string) (string, error) { return marking("met", answer), nil })
	require.NoError(t, err)
	assert.Equal(t, 140, lenient.ShouldPass.Answers+lenient.ShouldFail.Answers, "every answer is of a known kind")
	assert.Equal(t, []int{70, 0}, []int{lenient.FalsePasses, lenient.FalseFails})

	harsh, err := run(t, func(answer string) (string, error) { return marking("wrong", answer), nil })
	require.NoError(t, err)
	assert.Equal(t, []int{0, 70, 70}, []int{harsh.FalsePasses, harsh.FalseFails, len(harsh.Mistakes)})

	babbling, err := run(t, func(string) (string, error) { return "correct", nil })
	require.NoError(t, err)
	assert.Equal(t, []int{0, 0, 70}, []int{babbling.FalsePasses, babbling.FalseFails, babbling.ShouldPass.Errors})
}

func TestARunStopsWhenTheProviderDoes(t *testing.T) {
	for working, want := range map[int]int{0: 1, 5: 5 + maxOutage} {
		calls := 0
		_, err := run(t, func(answer string) (string, error) {
			if calls++; calls > working {
				return "", errors.New("down")
			}
			return marking("wrong", answer), nil
		})
		assert.EqualError(t, err, "down")
		assert.Equal(t, want, calls)
	}
}
