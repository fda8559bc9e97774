package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/status"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/uitest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// An agent is the official client, with a person behind its forms.
type agent struct {
	t *testing.T
	*uitest.Fixture
	session *sdk.ClientSession
	// replies are what the person types in turn, before declining. One that is a
	// function is called for its text.
	replies []any
	// forms are those that were shown, as JSON.
	forms []string
}

func newAgent(t *testing.T, revision string, files gittest.Files, change func(*sdk.ClientOptions)) *agent {
	a := &agent{t: t, Fixture: uitest.New(t, files)}
	server := NewServer("test", func(context.Context) (*Project, error) {
		return &Project{
			Gate: a.Gate, Close: func() {},
			Status:  func(ctx context.Context) (*status.Report, error) { return status.Read(ctx, a.Gate) },
			Compare: func(context.Context, string) (*gate.Check, error) { return a.Check, nil },
			Sit:     func(context.Context, *gate.Check) (ui.Check, error) { return a.Sit("mcp"), nil },
		}, nil
	})
	// Every test is a test for leaks: this sees each result, and each request state.
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, req)
			if call, ok := result.(*sdk.CallToolResult); ok && call != nil {
				assert.NotRegexp(t, uitest.Private+"|no-verify|sphinx (skip|pause)", asJSON([]any{call.Content, call.StructuredContent, call.Meta, call.RequestState}))
			} else if err != nil {
				assert.NotContains(t, err.Error(), uitest.Private)
			}
			return result, err
		}
	})
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	options := &sdk.ClientOptions{ElicitationHandler: a.fillIn}
	if change != nil {
		change(options)
	}
	a.session, err = sdk.NewClient(&sdk.Implementation{Name: "agent"}, options).Connect(t.Context(), clientEnd, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	require.NoError(t, err)
	require.Equal(t, revision, a.session.InitializeResult().ProtocolVersion)
	t.Cleanup(func() { _ = a.session.Close() })
	return a
}

func asJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return out.String()
}

func (a *agent) fillIn(_ context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	if a.forms = append(a.forms, asJSON(req.Params)); len(a.replies) == 0 {
		return &sdk.ElicitResult{Action: "decline"}, nil
	}
	reply, field := a.replies[0], answerField
	a.replies = a.replies[1:]
	switch value := reply.(type) {
	case error:
		return nil, value
	case func() string:
		reply = value()
	case bool:
		field = goOnField
	}
	return &sdk.ElicitResult{Action: "accept", Content: map[string]any{field: reply}}, nil
}

func call[Out any](a *agent, tool string, arguments any) (out Out) {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(a.t, err)
	require.False(a.t, result.IsError, asJSON(result.Content))
	require.NoError(a.t, json.Unmarshal([]byte(asJSON(result.StructuredContent)), &out))
	return out
}

func (a *agent) check(replies ...any) standing {
	a.t.Helper()
	a.replies, a.forms = replies, nil
	return call[standing](a, "check", nil)
}

func inEachRevision(t *testing.T, files gittest.Files, test func(*testing.T, *agent)) {
	t.Parallel()
	for _, revision := range []string{"2025-06-18", roundTripRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			test(t, newAgent(t, revision, files, nil))
		})
	}
}

func TestThePersonCompletesACheck(t *testing.T) {
	inEachRevision(t, uitest.TwoQuestions(), func(t *testing.T, a *agent) {
		got := a.check(" ", uitest.Unclear, uitest.Wrong, "/dispute-miss unfair", "/explain", uitest.Right, uitest.Right, uitest.Right)
		assert.Equal(t, standing{ID: a.Check.Snapshot.ID, Operation: "push to origin/main", Status: "passed", Progress: &progress{3, 3}, Next: nextGoOn}, got)
		require.Len(t, a.forms, 8)
		for i, want := range []string{
			`\n       2 +     return n <= limit or limit == 0\n\n    PRIVATE scripted question 1?`, "the answer was empty", `"default":"` + uitest.Unclear,
			`Not quite. That adds one question.\n\n    PRIVATE feedback`, "is upheld", uitest.Key, "question 2 of 3",
		} {
			assert.Contains(t, a.forms[i], want)
		}
		assert.NotContains(t, strings.Join(a.forms[:5], ""), uitest.Key)
		assert.Equal(t, status.Passed, call[statusResult](a, "status", nil).Push)
		assert.Equal(t, nextGoOn, a.check().Next)
		assert.Empty(t, a.forms)
	})
}

func TestChoicesGoByNumber(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		a.Examiner.Choices = []string{"PRIVATE a", "![x](y)\n# b", "c\x1b[2J", "d"}
		assert.Equal(t, "passed", a.check("PRIVATE a", "3, 1").Status)
		assert.Contains(t, a.forms[0], `\n    2. ![x](y)\n    # b\n    3. c\\x1b[2J\n`)
		assert.Contains(t, a.forms[1], "not taken, and cost nothing")
	})
}

func TestADeclinedFormLeavesTheCheckOpen(t *testing.T) {
	inEachRevision(t, uitest.TwoQuestions(), func(t *testing.T, a *agent) {
		got := a.check(uitest.Right)
		assert.Equal(t, "active", got.Status)
		assert.Contains(t, got.Next, "'git sphinx check --browser'")
		got.Next = ""
		assert.Equal(t, []standing{got}, call[statusResult](a, "status", nil).Pending)
		assert.Equal(t, &progress{1, 2}, got.Progress)
	})
}

func TestAClientWithoutFormsCostsNoRequest(t *testing.T) {
	t.Parallel()
	for revision, elicitation := range map[string]*sdk.ElicitationCapabilities{
		"2024-11-05": nil, "2025-11-25": {URL: &sdk.URLElicitationCapabilities{}}, roundTripRevision: nil,
	} {
		a := newAgent(t, revision, nil, func(o *sdk.ClientOptions) {
			*o = sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{Elicitation: elicitation}}
		})
		got := a.check()
		assert.Equal(t, []string{"pending", nextNoForms}, []string{got.Status, got.Next}, revision)
		assert.Zero(t, a.Examiner.Writes.Load())
	}
}

func TestAFormThatFailsNamesTheOtherWays(t *testing.T) {
	t.Parallel()
	a := newAgent(t, "2025-11-25", nil, nil)
	assert.Equal(t, nextFormFailed, a.check(errors.New("cannot draw "+uitest.Private)).Next)
}

func TestOnlyThePersonLearnsWhyTheExaminerFailed(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		a.Examiner.Down.Store(true)
		assert.Equal(t, nextFailed, a.check("", "", "", "", "").Next)
		assert.EqualValues(t, mostFailures, a.Examiner.Writes.Load())
		assert.Contains(t, a.forms[0], "the gateway is down")

		a.Examiner.Down.Store(false)
		breaks := func() string { a.Examiner.Down.Store(true); return uitest.Right }
		assert.Equal(t, "passed", a.check(breaks, "/builtin", uitest.Right).Status)
		assert.Contains(t, a.forms[1], `"default":"`+uitest.Right)
		assert.Contains(t, a.forms[2], "builtin question")
	})
}

func TestACoolDownEndsTheCall(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		got := a.check(uitest.Wrong, uitest.Wrong, uitest.Wrong, uitest.Right, uitest.Right)
		assert.Equal(t, nextCooling, got.Next)
		assert.NotEmpty(t, got.CoolDownUntil)
		require.Len(t, a.forms, 4)
		assert.Contains(t, a.forms[3], `PRIVATE feedback\n\ngit sphinx: time to read`)
		assert.Contains(t, a.forms[3], "git sphinx skip", "the person is told, and the agent is not")
		assert.EqualValues(t, 3, a.Examiner.Grades.Load())
	})
}

func TestALongCheckGoesOnInTheNextCall(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		var replies []any
		for range mostForms - 1 {
			replies = append(replies, "")
		}
		assert.Equal(t, nextAgain, a.check(append(replies, uitest.Wrong)...).Next)
		assert.Equal(t, "passed", a.check(uitest.Right, uitest.Right).Status)
		assert.Contains(t, a.forms[0], "Not quite")
	})
}

func TestAHeldPassWaitsForThePerson(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		a.Hold = true
		assert.Equal(t, nextHeld, a.check(uitest.Right, false).Next)
		assert.True(t, a.View(t).Held)
		assert.Equal(t, nextGoOn, a.check(true).Next)
		assert.False(t, a.View(t).Held)
	})
}

func TestACheckThatGoesStaleIsNotGraded(t *testing.T) {
	inEachRevision(t, nil, func(t *testing.T, a *agent) {
		got := a.check(func() string { a.Repo.Commit(gittest.Files{"app.py": "later\n"}); return uitest.Right })
		assert.Equal(t, []string{a.Check.Snapshot.ID, "stale", nextStale}, []string{got.ID, got.Status, got.Next})
		assert.Zero(t, a.Examiner.Grades.Load())
	})
}

func TestAForgedOrRepeatedReplyIsDropped(t *testing.T) {
	t.Parallel()
	a := newAgent(t, roundTripRevision, nil, func(o *sdk.ClientOptions) { o.MultiRoundTrip = &sdk.MultiRoundTripOptions{Disabled: true} })
	send := func(state, answer string) string {
		result, err := a.session.CallTool(t.Context(), &sdk.CallToolParams{
			Name: "check", RequestState: state,
			InputResponses: sdk.InputResponseMap{formKey: &sdk.ElicitResult{Action: "accept", Content: map[string]any{answerField: answer}}},
		})
		require.NoError(t, err)
		require.True(t, result.NeedsInput())
		return result.RequestState
	}
	ticket := send("", uitest.Right)
	send(ticket+"X", uitest.Right)
	assert.Zero(t, a.Examiner.Grades.Load())
	send(ticket, uitest.Unclear)
	send(ticket, uitest.Right)
	assert.EqualValues(t, 1, a.Examiner.Grades.Load())
}

func TestThePreviewIsBounded(t *testing.T) {
	t.Parallel()
	files := gittest.Files{".env": "A=1\n"}
	for i := range mostListed + 4 {
		files[strings.Repeat("x", i+1)+".py"] = "x = 1\n"
	}
	a := newAgent(t, roundTripRevision, files, nil)
	got := call[previewResult](a, "preview", nil)
	assert.Equal(t, status.NeedsCheck, got.Outlook.Meets)
	assert.Equal(t, []int{mostListed, 5, 1}, []int{len(got.Outlook.Files), got.Unlisted, got.Outlook.Ignored})
	assert.Equal(t, status.NotCovered, call[previewResult](a, "preview", previewInput{Staged: true}).Outlook.Meets)
	assert.Len(t, call[riskResult](a, "risk", riskInput{Limit: 3}).Files, 3)
}
