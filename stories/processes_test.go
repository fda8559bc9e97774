package stories

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// A tracedRepo is a repository with the hooks installed and a change staged.
type tracedRepo struct {
	*gittest.Repo
	t *testing.T
}

func newTracedRepo(t *testing.T, policy string) tracedRepo {
	r := tracedRepo{gittest.New(t), t}
	r.Commit(gittest.Files{".sphinxconfig": policy, "app.py": "limit = 1\n"})
	r.Git("push", "-q", "-u", "origin", "main")
	_, err := r.run(nil, "sphinx", "install")
	require.NoError(t, err)
	r.Stage(gittest.Files{"app.py": "limit = 2\n", "job.py": "tries = 3\n", "queue.py": "size = 4\n"})
	return r
}

func (r tracedRepo) run(env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(environment(filepath.Dir(r.Dir)), "PATH="+os.Getenv("PATH"))
	cmd.Env = append(cmd.Env, env...)
	return cmd.Output()
}

// passRefused has git refused, and passes its check.
func (r tracedRepo) passRefused(args ...string) {
	_, err := r.run(nil, args...)
	require.Error(r.t, err)
	for next := []string{"check"}; ; {
		var c check
		out, err := r.run(nil, append(append([]string{"sphinx"}, next...), "--json")...)
		require.NoError(r.t, err)
		require.NoError(r.t, json.Unmarshal(out, &c))
		if c.Status == "passed" {
			return
		}
		next = []string{"answer", c.ID, "--question", c.Question.ID, "--text", rightAnswer}
	}
}

// started runs git, and returns the git commands that its hooks start, by git's
// own trace.
func (r tracedRepo) started(args ...string) (commands []string) {
	trace := filepath.Join(r.t.TempDir(), "trace")
	_, err := r.run([]string{"GIT_TRACE2_EVENT=" + trace}, args...)
	require.NoError(r.t, err)
	events, err := os.ReadFile(trace)
	require.NoError(r.t, err)
	inHook := false
	for line := range strings.Lines(string(events)) {
		var e struct {
			Event, Sid string
			Argv       []string
			Hook       string `json:"hook_name"`
		}
		require.NoError(r.t, json.Unmarshal([]byte(line), &e))
		switch outermost := !strings.Contains(e.Sid, "/"); {
		case outermost && strings.HasPrefix(e.Event, "child_"):
			inHook = e.Hook != ""
		case e.Event == "start" && inHook:
			commands = append(commands, strings.Join(e.Argv, " "))
		}
	}
	require.NotEmpty(r.t, commands, "no hook ran")
	return commands
}

func TestHooksStartFewGitProcesses(t *testing.T) {
	push, commit := []string{"push", "origin", "HEAD"}, []string{"commit", "-m", "Change things"}
	for _, c := range []struct {
		name, policy, branch string
		args                 []string
		covered              bool
		most                 int
	}{
		{"uncovered push", `{}`, "topic", push, false, 2},
		{"uncovered commit", `{}`, "main", commit, false, 2},
		{"push with a receipt", `{}`, "main", push, true, 4},
		{"commit with a receipt", `{"events": ["pre-commit"]}`, "main", commit, true, 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newTracedRepo(t, c.policy)
			r.Git("checkout", "-q", "-B", c.branch)
			if c.args[0] == "push" {
				r.Git("commit", "-q", "--no-verify", "-m", "Change things")
			}
			if c.covered {
				r.passRefused(c.args...)
			}
			commands := r.started(c.args...)
			t.Log(len(commands))
			assert.LessOrEqual(t, len(commands), c.most, strings.Join(commands, "\n"))
		})
	}
}
