package ui_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/mcp"
	"github.com/git-sphinx/git-sphinx/internal/ui/uitest"
	"github.com/git-sphinx/git-sphinx/internal/ui/web"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// A frontEnd shows the open question, and returns it with a way to answer.
type frontEnd func() seat

type seat struct {
	// shows has the prompt and any draft.
	shows string
	// answer returns once it has been graded or turned away.
	answer func(text string)
}

// terminal drives a session as the terminal quiz does.
func terminal(t *testing.T, f *uitest.Fixture) frontEnd {
	session := f.Sit("terminal").Session
	return func() seat {
		view, err := session.Next(t.Context())
		if !assert.NoError(t, err) {
			return seat{}
		}
		return seat{view.Question.Prompt + view.Question.Draft, func(text string) {
			if _, err := session.Answer(t.Context(), view.Question.ID, text); !f.Examiner.Down.Load() && !errors.Is(err, quiz.ErrOutOfDate) {
				assert.NoError(t, err)
			}
		}}
	}
}

func page(t *testing.T, f *uitest.Fixture) frontEnd {
	p, err := web.Open(t.Context(), f.Gate, []ui.Check{f.Sit("browser")}, web.Options{GitWaits: true})
	require.NoError(t, err)
	var served sync.WaitGroup
	served.Go(func() { _ = p.Wait(t.Context()) })
	t.Cleanup(served.Wait)
	send := func(method, path string, body, into any) {
		encoded, _ := json.Marshal(body)
		req, _ := http.NewRequest(method, p.URL()+path, bytes.NewReader(encoded))
		req.Header.Set("Origin", "http://"+req.Host)
		// It fails if another front end has passed the check, and so closed the page.
		if reply, err := http.DefaultTransport.RoundTrip(req); err == nil {
			_ = json.NewDecoder(reply.Body).Decode(into)
			_ = reply.Body.Close()
		}
	}
	return func() seat {
		var state struct {
			Turn     int
			Question quiz.Shown
		}
		assert.Eventually(t, func() bool {
			state.Question = quiz.Shown{}
			send(http.MethodGet, "state", nil, &state)
			open := f.View(t).Question
			return open != nil && open.ID == state.Question.ID && open.Draft == state.Question.Draft
		}, time.Minute, 10*time.Millisecond)
		return seat{state.Question.Prompt + state.Question.Draft, func(text string) {
			send(http.MethodPost, "act", map[string]any{"name": "answer", "turn": state.Turn, "question": state.Question.ID, "text": text}, new(any))
		}}
	}
}

func forms(t *testing.T, f *uitest.Fixture) frontEnd {
	server := mcp.NewServer("test", func(context.Context) (*mcp.Project, error) {
		sit := func(context.Context, *gate.Check) (ui.Check, error) { return f.Sit("mcp"), nil }
		return &mcp.Project{Gate: f.Gate, Sit: sit, Close: func() {}}, nil
	})
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{}},
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true},
	}).Connect(t.Context(), clientEnd, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return func() seat {
		asked, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "check"})
		if !assert.NoError(t, err) {
			return seat{}
		}
		form, _ := json.Marshal(asked.InputRequests)
		return seat{string(form), func(text string) {
			reply := sdk.InputResponseMap{"form": &sdk.ElicitResult{Action: "accept", Content: map[string]any{"answer": text}}}
			result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "check", RequestState: asked.RequestState, InputResponses: reply})
			assert.True(t, err == nil && !result.IsError, "%v %+v", err, result)
		}}
	}
}

// together runs work for every front end at once, while the examiner is held up
// so that they overlap.
func together(f *uitest.Fixture, count int, work func(i int)) {
	resume := f.Examiner.Stall()
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { work(i) })
	}
	time.Sleep(300 * time.Millisecond)
	resume()
	all.Wait()
}

func TestFrontEndsShareEveryRequestAndVerdict(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	resume := f.Examiner.Stall() // the page starts writing as soon as it is up
	time.AfterFunc(500*time.Millisecond, resume)
	ends := []frontEnd{terminal(t, f), terminal(t, f), page(t, f), page(t, f), forms(t, f), forms(t, f)}

	for round, text := range []string{uitest.Wrong, uitest.Right, uitest.Right} {
		seats := make([]seat, len(ends))
		together(f, len(ends), func(i int) { seats[i] = ends[i]() })
		for _, s := range seats {
			require.Contains(t, s.shows, f.View(t).Question.Prompt)
		}
		together(f, len(ends), func(i int) { seats[i].answer(text) })
		assert.EqualValues(t, round+1, f.Examiner.Grades.Load())
		assert.Equal(t, []int{round, 1}, []int{f.View(t).Completed, f.View(t).Misses})
	}
	assert.Equal(t, receipts.StatusPassed, f.View(t).Status)
	assert.EqualValues(t, 2, f.Examiner.Writes.Load(), "one for the first question, and one after the miss")
}

func TestAnUngradedAnswerShowsInEveryFrontEnd(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	ends := map[string]frontEnd{"terminal": terminal(t, f), "page": page(t, f), "forms": forms(t, f)}
	for name, end := range ends {
		s := end()
		f.Examiner.Down.Store(true)
		s.answer("typed in the " + name)
		f.Examiner.Down.Store(false)
		for other, end := range ends {
			assert.True(t, strings.Contains(end().shows, "typed in the "+name), "%s lost what was typed in the %s", other, name)
		}
	}
	assert.Zero(t, f.View(t).Misses)
}
