package command

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/quiz"
)

func FuzzReply(f *testing.F) {
	f.Add([]byte(`{"questions":[{"prompt":"p","key":"k","path":"a"}]}`))
	f.Add([]byte(`{"questions":[{"prompt":"p"}]}`))
	f.Add([]byte(`{"verdict":"correct"} {"verdict":"incorrect"}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, reply []byte) {
		questions, err := parseQuestions(reply)
		require.Equal(t, err == nil, len(questions) > 0)
		for _, q := range questions {
			require.NotEmpty(t, q.Prompt)
			require.NotEmpty(t, q.Key.Text)
		}
		if grade, err := parseGrade(reply); err != nil {
			require.NotEqual(t, quiz.Correct, grade.Verdict)
		} else {
			require.NotEmpty(t, grade.Verdict)
		}
	})
}
