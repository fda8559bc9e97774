package stories

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// A scriptedModel is a loopback server of chat completions. It keeps the bodies
// that it gets in $WORK/requests, the last in $WORK/request, and the last key
// in $WORK/key.
type scriptedModel struct {
	work string

	mu       sync.Mutex
	requests int
	// mood is "up", "down", "slow" or "curious".
	mood  string
	calls []string
}

// scriptedModels holds each story's model, by its work folder.
var scriptedModels sync.Map

// model start                       makes a scripted model the examiner
// model up|down|slow                it answers, fails with 401, or holds its replies until "up"
// model curious 'TOOL JSON'...      it calls these tools before it answers
// model requests N                  requires that it has had N requests
// model await N                     waits until it has
// model restore                     puts the saved samples of its records in the repository
func model(ts *testscript.TestScript, _ bool, args []string) {
	entry, _ := scriptedModels.LoadOrStore(ts.Getenv("WORK"), &scriptedModel{work: ts.Getenv("WORK")})
	m := entry.(*scriptedModel)
	switch args[0] {
	case "start":
		server := httptest.NewServer(m)
		ts.Defer(func() { m.set("up", nil); server.Close() })
		for name, value := range map[string]string{"PROVIDER": "openai-compatible", "MODEL": "scripted", "BASE_URL": server.URL + "/v1"} {
			ts.Setenv("SPHINX_"+name, value)
		}
	case "await", "requests":
		want, _ := strconv.Atoi(args[1])
		for deadline := time.Now().Add(time.Minute); args[0] == "await" && m.count() < want && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		if m.count() != want {
			ts.Fatalf("the model has had %d requests", m.count())
		}
	case "restore":
		ts.Check(os.CopyFS(ts.MkAbs(".git/sphinx"), os.DirFS("../testdata/formats/model-v1")))
	default:
		m.set(args[0], args[1:])
	}
}

func (m *scriptedModel) set(mood string, calls []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mood, m.calls = mood, calls
}

func (m *scriptedModel) state() (mood string, calls []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.mood, m.calls
}

func (m *scriptedModel) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func (m *scriptedModel) record(body []byte, key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body = append(body, '\n')
	earlier, _ := os.ReadFile(filepath.Join(m.work, "requests"))
	for name, content := range map[string][]byte{"requests": slices.Concat(earlier, body), "request": body, "key": []byte(key)} {
		_ = os.WriteFile(filepath.Join(m.work, name), content, 0o600)
	}
	m.requests++
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	body, _ := io.ReadAll(r.Body)
	m.record(body, r.Header.Get("Authorization"))
	mood, calls := m.state()
	for ; mood == "slow"; mood, calls = m.state() {
		time.Sleep(20 * time.Millisecond)
	}
	var request struct {
		Messages []struct{ Role, Content string }
		Tools    []any
	}
	if json.Unmarshal(body, &request) != nil || mood == "down" {
		http.Error(w, `{"error":{"message":"rejected `+r.Header.Get("Authorization")+`"}}`, http.StatusUnauthorized)
		return
	}
	message := object{"content": scriptedReply(request.Messages[0].Content, request.Messages[1].Content)}
	if len(calls) > 0 && request.Tools != nil && !strings.Contains(string(body), `"role":"tool"`) {
		var list []object
		for i, call := range calls {
			name, arguments, _ := strings.Cut(call, " ")
			list = append(list, object{"id": fmt.Sprint("call", i), "function": object{"name": name, "arguments": arguments}})
		}
		message = object{"tool_calls": list}
	}
	_ = json.NewEncoder(w).Encode(object{
		"choices": []object{{"finish_reason": "stop", "message": message}},
		"usage":   object{"prompt_tokens": 100, "completion_tokens": 10, "cost": 0.01, "prompt_tokens_details": object{"cached_tokens": 40}},
	})
}

// scriptedReply plays the part that the system prompt gives it.
func scriptedReply(system, task string) string {
	switch {
	case strings.Contains(system, `{"questions"`):
		var questions []string
		for range 5 {
			questions = append(questions, `{"cites":[{"path":"app.py","side":"new","start":2,"end":2}],"question":"Case `+rand.Text()[:6]+
				`: what happens to the job, and why?","prediction":"SECRET-KEY it is sent again","reason":"Step `+rand.Text()[:6]+` is last."}`)
		}
		return `{"questions":[` + strings.Join(questions, ",") + `]}`
	case strings.Contains(system, `{"prediction"`):
		status := "wrong"
		if strings.Contains(task, rightAnswer) {
			status = "met"
		}
		return fmt.Sprintf(`{"prediction":{"quote":"sent twice","status":%q},"reason":{"quote":"comes last","status":%[1]q},"feedback":"Marked."}`, status)
	}
	return "The limit moved\x1b[2J [app.py:2], says [ghost.py:9]."
}
