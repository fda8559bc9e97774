package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/internal/ui/uitest"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// A tab does what the page's script does.
type tab struct {
	t    *testing.T
	page *Page
	stop context.CancelCauseFunc
	// result returns what Wait did.
	result func() error
}

func openTab(t *testing.T, f *uitest.Fixture, options Options) *tab {
	ctx, stop := context.WithCancelCause(context.Background())
	page, err := Open(ctx, f.Gate, []ui.Check{f.Sit("browser")}, options)
	require.NoError(t, err)
	done := make(chan error)
	go func() { done <- page.Wait(ctx) }()
	tab := &tab{t: t, page: page, stop: stop, result: sync.OnceValue(func() error { return <-done })}
	t.Cleanup(func() {
		stop(nil)
		_ = tab.result()
	})
	return tab
}

func (tab *tab) request(method, path, body string, change func(*http.Request)) (status int, header http.Header, content string) {
	req, err := http.NewRequest(method, tab.page.URL()+path, strings.NewReader(body))
	require.NoError(tab.t, err)
	if req.Close = true; method == http.MethodPost {
		req.Header.Set("Origin", "http://"+req.Host)
	}
	if change != nil {
		change(req)
	}
	reply, err := http.DefaultTransport.RoundTrip(req)
	require.NoError(tab.t, err)
	defer reply.Body.Close()
	all, err := io.ReadAll(reply.Body)
	require.NoError(tab.t, err)
	return reply.StatusCode, reply.Header, string(all)
}

// until polls for a state. None on the way may hold a key that was not asked for.
func (tab *tab) until(wanted func(state) bool) state {
	tab.t.Helper()
	var seen edition
	for deadline := time.Now().Add(time.Minute); seen.Version == 0 || !wanted(seen.state); {
		require.True(tab.t, time.Now().Before(deadline), "the last state was %+v", seen)
		after, _ := json.Marshal(seen.Version)
		_, _, content := tab.request(http.MethodGet, "state?after="+string(after), "", nil)
		seen = edition{}
		require.NoError(tab.t, json.Unmarshal([]byte(content), &seen))
		if seen.Last == nil || seen.Last.Kind != "explained" {
			require.NotContains(tab.t, content, uitest.Key)
		}
	}
	return seen.state
}

func asking(s state) bool { return s.Question != nil && s.Judging == "" }
func failed(s state) bool { return s.Failure != nil }
func ended(s state) bool  { return s.Ending != nil }

func (tab *tab) act(s state, name, text string) int {
	a := action{Name: name, Turn: s.Turn, Check: s.Current, Text: text}
	if s.Question != nil {
		a.Question = s.Question.ID
	}
	body, _ := json.Marshal(a)
	status, _, _ := tab.request(http.MethodPost, "act", string(body), nil)
	return status
}

func TestOnlyThePageItselfIsServed(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	tab := openTab(t, f, Options{})
	s := tab.until(asking)
	pause := `{"name":"pause"}`
	origin := func(value string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", value) } }
	at := func(path string) func(*http.Request) { return func(r *http.Request) { r.URL.Path = path } }
	token := "/" + tab.page.server.token

	for _, c := range []struct {
		name, method, path, body string
		change                   func(*http.Request)
		want                     int
	}{
		{"the page", "GET", "", "", nil, 200},
		{"its script", "GET", "main.js", "", nil, 200},
		{"no slash", "GET", "", "", at(token), 307},
		{"no token", "GET", "", "", at("/"), 404},
		{"a short token", "GET", "", "", at(token[:len(token)-1] + "/state"), 404},
		{"a long token", "GET", "", "", at(token + "A/state"), 404},
		{"another host", "GET", "state", "", func(r *http.Request) { r.Host = "other.example:" + tab.page.server.port }, 403},
		{"another origin reading", "GET", "state", "", origin("http://other.example"), 403},
		{"another port", "POST", "act", pause, origin("http://127.0.0.1:1"), 403},
		{"a null origin", "POST", "act", pause, origin("null"), 403},
		{"no origin", "POST", "act", pause, origin(""), 403},
		{"an action by GET", "GET", "act?name=pause", "", nil, 404},
		// Kept alive, as a browser's is: closing a connection with a body unread may reset it.
		{"a large body", "POST", "act", `{"text":"` + strings.Repeat("a", maxBody) + `"}`, func(r *http.Request) { r.Close = false }, 413},
		{"a large body in chunks", "POST", "act", `{"text":"` + strings.Repeat("a", maxBody) + `"}`, func(r *http.Request) { r.ContentLength = -1 }, 413},
		{"no JSON", "POST", "act", "name=pause", nil, 400},
		{"an unknown action", "POST", "act", `{"name":"pass"}`, nil, 400},
		{"a skip with no reason", "POST", "act", `{"name":"skip","text":" "}`, nil, 400},
		{"another check", "POST", "act", `{"name":"pause","check":-1}`, nil, 409},
		{"a file that is not listed", "GET", "checks/0/files/1", "", nil, 404},
		{"a file by name", "GET", "checks/0/files/app.py", "", nil, 404},
		{"a check that is not there", "GET", "checks/1/files", "", nil, 404},
	} {
		status, header, _ := tab.request(c.method, c.path, c.body, c.change)
		assert.Equal(t, c.want, status, c.name)
		assert.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'", c.name)
	}
	assert.Equal(t, s, tab.until(asking), "something was changed")
}

func TestARepeatedSubmissionChangesNothing(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	tab := openTab(t, f, Options{})
	first := tab.until(asking)
	// After an unclear answer the same question is still open, so only the turn tells.
	assert.Equal(t, http.StatusOK, tab.act(first, "answer", uitest.Unclear))
	assert.Equal(t, http.StatusConflict, tab.act(first, "answer", uitest.Unclear))

	second := tab.until(asking)
	assert.Equal(t, "ambiguous", second.Last.Kind)
	assert.Equal(t, http.StatusOK, tab.act(second, "answer", uitest.Wrong))
	second.Turn++ // even with the right turn, that question is closed
	assert.Equal(t, http.StatusConflict, tab.act(second, "answer", uitest.Right))
	assert.EqualValues(t, 2, f.Examiner.Grades.Load())
	assert.Equal(t, 1, f.View(t).Misses)
}

func TestDiffsArePinnedAndFiltered(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, gittest.Files{".env": "TOKEN=1\n"})
	f.Repo.Write(gittest.Files{"app.py": "unstaged\n"})
	tab := openTab(t, f, Options{})
	_, _, list := tab.request("GET", "checks/0/files", "", nil)
	assert.JSONEq(t, `{"files":[{"path":"app.py","status":"modified","added":1,"deleted":1}],"omissions":"1 ignored","notes":[]}`, list)
	_, _, rows := tab.request("GET", "checks/0/files/0", "", nil)
	assert.Contains(t, rows, `{"text":"def","class":"keyword"}`)
	assert.NotContains(t, rows, "unstaged")
}

func TestAFailureKeepsTheAnswer(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	f.Examiner.Down.Store(true)
	tab := openTab(t, f, Options{})
	s := tab.until(failed)
	assert.True(t, s.CanUseBuiltin)
	f.Examiner.Down.Store(false)
	tab.act(s, "retry", "")
	s = tab.until(asking)
	assert.EqualValues(t, 2, f.Examiner.Writes.Load(), "it tried again by itself")

	f.Examiner.Down.Store(true)
	tab.act(s, "answer", uitest.Right)
	s = tab.until(failed)
	assert.Equal(t, uitest.Right, s.Question.Draft)
	assert.Zero(t, s.Checks[0].Misses)

	tab.act(s, "builtin", "")
	s = tab.until(asking)
	assert.Equal(t, "builtin", s.Question.Examiner)
	assert.Nil(t, s.Failure)
}

func TestASlowExaminerDoesNotBlockASkip(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	tab := openTab(t, f, Options{})
	s := tab.until(asking)
	defer f.Examiner.Stall()()
	answered := make(chan int)
	go func() { answered <- tab.act(s, "answer", uitest.Right) }()
	grading := tab.until(func(s state) bool { return s.Judging == "answer" })
	assert.Equal(t, http.StatusConflict, tab.act(grading, "explain", ""))
	assert.Equal(t, http.StatusOK, tab.act(grading, "skip", "production is down"))
	assert.Equal(t, "skipped", tab.until(ended).Ending.Kind)
	assert.Equal(t, http.StatusConflict, <-answered)
	require.NoError(t, tab.result())
	assert.Equal(t, receipts.StatusSkipped, f.View(t).Status)
}

func TestEveryEndingReachesTheTab(t *testing.T) {
	t.Parallel()
	stale, broken := &gate.StaleError{What: "the policy changed"}, errors.New("broken")
	for kind, c := range map[string]struct {
		end  func(*uitest.Fixture, *tab, state)
		want error
	}{
		"passed":    {func(_ *uitest.Fixture, tab *tab, s state) { tab.act(s, "answer", uitest.Right) }, nil},
		"paused":    {func(_ *uitest.Fixture, tab *tab, s state) { tab.act(s, "pause", "") }, ui.ErrPaused},
		"lifted":    {func(_ *uitest.Fixture, tab *tab, _ state) { tab.stop(gate.ErrSettled) }, gate.ErrSettled},
		"stale":     {func(_ *uitest.Fixture, tab *tab, _ state) { tab.stop(stale) }, stale},
		"cancelled": {func(_ *uitest.Fixture, tab *tab, _ state) { tab.stop(nil) }, context.Canceled},
		"failed":    {func(_ *uitest.Fixture, tab *tab, _ state) { tab.stop(broken) }, broken},
		"held": {func(f *uitest.Fixture, tab *tab, s state) {
			f.Hold = true
			tab.act(s, "answer", uitest.Right)
			tab.act(tab.until(func(s state) bool { return s.Checks[0].Held }), "pause", "")
		}, ui.ErrPaused},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := uitest.New(t, nil)
			tab := openTab(t, f, Options{GitWaits: true})
			c.end(f, tab, tab.until(asking))
			assert.Equal(t, kind, tab.until(ended).Ending.Kind)
			assert.Equal(t, c.want, tab.result())
			_, err := tab.page.server.listener.Accept()
			assert.Error(t, err, "the server is still open")
		})
	}
}

func TestWithoutGitThePageNoticesAStaleCheck(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	tab := openTab(t, f, Options{})
	f.Repo.Commit(gittest.Files{"app.py": "later\n"})
	assert.True(t, gate.IsStale(tab.result()))
}

func TestOnlyALivePageIsFound(t *testing.T) {
	t.Parallel()
	f := uitest.New(t, nil)
	find := func() string { return Find(t.Context(), f.Gate.Store, f.Check.Snapshot.ID) }
	older, newer := openTab(t, f, Options{}), openTab(t, f, Options{})
	assert.Equal(t, newer.page.URL(), find())
	assert.Empty(t, Find(t.Context(), f.Gate.Store, "another"))
	newer.stop(nil)
	require.Error(t, newer.result())
	assert.Equal(t, older.page.URL(), find())
	older.stop(nil)
	require.Error(t, older.result())
	assert.Empty(t, find())
	assert.NoFileExists(t, filepath.Join(f.Gate.Store.Dir(), "pages.json"))
}

func TestSavedAddressCountsWhileItsLockIsHeld(t *testing.T) {
	t.Parallel()
	store := receipts.Open(t.TempDir())
	require.NoError(t, os.CopyFS(store.Dir(), os.DirFS("../../../testdata/formats/pages-v1")))
	assert.Empty(t, Find(t.Context(), store, "c0ffee"), "its server was killed")
	unlock, err := store.Lock(t.Context(), "page-40123")
	require.NoError(t, err)
	defer unlock()
	assert.Equal(t, "http://127.0.0.1:40123/TOKEN/", Find(t.Context(), store, "c0ffee"))
}
