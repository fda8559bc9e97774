package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/llm"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// A script is a model that gives its replies in turn, and then the last again.
type script struct {
	replies  []llm.Message
	requests []llm.Request
}

func saying(texts ...string) *script {
	s := &script{}
	for _, text := range texts {
		s.replies = append(s.replies, llm.Message{FromModel: true, Text: text})
	}
	return s
}

// calling puts a turn of tool calls, each "NAME ARGUMENTS", before the replies.
func (s *script) calling(calls ...string) *script {
	turn := llm.Message{FromModel: true}
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		turn.Calls = append(turn.Calls, llm.Call{ID: fmt.Sprint(i), Name: name, Arguments: arguments})
	}
	s.replies = slices.Insert(s.replies, 0, turn)
	return s
}

func (s *script) Send(_ context.Context, req llm.Request) (llm.Message, error) {
	s.requests = append(s.requests, req)
	if len(s.replies) == 0 {
		return llm.Message{}, errors.New("down")
	}
	return s.replies[min(len(s.requests), len(s.replies))-1], nil
}

func (s *script) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Hour)
}

// results returns the output of the first turn of tools.
func (s *script) results() (texts []string) {
	for _, result := range s.requests[1].Messages[2].Results {
		texts = append(texts, result.Text)
	}
	return texts
}

func retry(limit string) string {
	return "def retry(attempts, limit):\n    if attempts > " + limit + ":\n        return False\n    send(attempts)\n    return True\n"
}

// published returns a repository whose files are on the remote.
func published(t *testing.T, files gittest.Files) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Commit(files)
	r.Git("push", "-q", "-u", "origin", "main")
	return r
}

// nextPush returns an examiner of what the repository would push.
func nextPush(t *testing.T, r *gittest.Repo, client Client) *Examiner {
	t.Helper()
	g := gate.New(r.Open())
	snapshot, err := g.CaptureNextPush(t.Context())
	require.NoError(t, err)
	scope, err := g.Scope(t.Context(), snapshot)
	require.NoError(t, err)
	return &Examiner{Provider: "test", Client: client, Change: evidence.New(g.Repo, snapshot, scope), Budget: HostedBudget}
}

// smallChange alters line 2 of app.py, and leaves its caller as it was.
func smallChange(t *testing.T) *Examiner {
	t.Helper()
	r := published(t, gittest.Files{"app.py": retry("limit"), "caller.py": "import app\napp.retry(3, 2)\n"})
	r.Commit(gittest.Files{"app.py": retry("limit + 1")})
	return nextPush(t, r, nil)
}

func cite(path string, start, end int) string {
	return fmt.Sprintf(`{"path":%q,"side":"new","start":%d,"end":%d}`, path, start, end)
}

func question(prompt string, cites ...string) string {
	return fmt.Sprintf(`{"cites":[%s],"question":%q,"prediction":"It sends %d times","reason":"The bound rose by one."}`, strings.Join(cites, ","), prompt, len(prompt))
}

func questions(all ...string) string { return `{"questions":[` + strings.Join(all, ",") + `]}` }
