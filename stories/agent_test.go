package stories

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// An unattended repository is one in which an agent or an editor runs git. It
// has the hooks, and a commit to push.
type unattended struct {
	*gittest.Repo
	t *testing.T
}

func newUnattended(t *testing.T) unattended {
	t.Parallel()
	r := unattended{gittest.New(t), t}
	r.Commit(gittest.Files{"app.py": "def retry(n):\n    return n < 3\n"})
	r.Git("push", "-qu", "origin", "main")
	r.Commit(gittest.Files{"app.py": "def retry(n):\n    if n < 0:\n        return False\n    return n < 3\n"})
	require.NoError(t, os.Mkdir(filepath.Join(filepath.Dir(r.Dir), "home"), 0o700))
	r.output(r.git(nil, "sphinx", "install"))
	return r
}

func (r unattended) git(variables []string, args ...string) *exec.Cmd {
	return r.command(variables, "git", args...)
}

func (r unattended) command(variables []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), program, args...)
	// CI keeps the real browser shut.
	cmd.Dir, cmd.Env = r.Dir, append(environment(filepath.Dir(r.Dir)), "PATH="+os.Getenv("PATH"), "CI=true")
	cmd.Env = append(cmd.Env, variables...)
	return cmd
}

func (r unattended) output(cmd *exec.Cmd) string {
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return string(out)
}

// start returns the first line that git prints, and a function that waits for it
// and returns the rest.
func (r unattended) start(cmd *exec.Cmd) (first string, wait func() (string, error)) {
	pipe, err := cmd.StderrPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, cmd.Start())
	lines := bufio.NewReader(pipe)
	first, err = lines.ReadString('\n')
	require.NoError(r.t, err)
	return first, func() (string, error) {
		rest, _ := io.ReadAll(lines)
		return string(rest), cmd.Wait()
	}
}

// connect starts "git sphinx mcp" under an agent whose person is always right,
// and returns a function that calls a tool for its result as JSON.
func (r unattended) connect(revision string) func(tool string, arguments any) string {
	client := sdk.NewClient(&sdk.Implementation{Name: "agent"}, &sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"answer": rightAnswer}}, nil
		},
	})
	transport := &sdk.CommandTransport{Command: r.git([]string{"AI_AGENT=test"}, "sphinx", "mcp")}
	session, err := client.Connect(r.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = session.Close() })
	return func(tool string, arguments any) string {
		result, err := session.CallTool(r.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(r.t, err)
		encoded, _ := json.Marshal(result)
		assert.NotRegexp(r.t, `worker dies|SECRET-KEY|acknowledgement|http://`, string(encoded))
		return string(encoded)
	}
}

func TestAnAgentHandsOverThroughMCP(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			r := newUnattended(t)
			call := r.connect(revision)
			assert.Contains(t, call("preview", nil), `"meets":"needs-check"`)
			assert.Contains(t, call("risk", map[string]any{"range": "nowhere"}), `"isError":true`)
			if ranking := call("risk", nil); code.HasGrammars {
				assert.Contains(t, ranking, `"what":"if"`)
			}
			assert.NoDirExists(t, filepath.Join(r.Dir, ".git", "sphinx", "checks"), "reading stored a check")

			require.Error(t, r.git([]string{"AI_AGENT=test"}, "push").Run())
			assert.Contains(t, call("status", nil), `"status":"pending"`)
			assert.Contains(t, call("check", nil), `"status":"passed"`)
			r.output(r.git([]string{"AI_AGENT=test"}, "push"))
			assert.Contains(t, r.output(r.git(nil, "sphinx", "receipts", "--json")), `"via": "mcp"`)
			assert.Contains(t, call("check", nil), `"status":"not-required"`)
		})
	}
}

var pageAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\w+/`)

func TestALostTabIsBroughtBackForThePersonAlone(t *testing.T) {
	r := newUnattended(t)
	first, wait := r.start(r.git([]string{"SPHINX_UI=browser"}, "push"))
	address := pageAddress.FindString(first)
	require.NotEmpty(t, address, first)
	assert.Contains(t, r.output(r.git(nil, "sphinx", "status")), address)
	assert.Contains(t, r.output(r.git(nil, "sphinx", "check", "--browser")), address)
	for _, args := range [][]string{{"sphinx", "status"}, {"sphinx", "status", "--json"}, {"sphinx", "check", "--browser"}, {"push"}} {
		said, _ := r.git([]string{"AI_AGENT=test", "SPHINX_UI=browser"}, args...).CombinedOutput()
		assert.NotContains(t, string(said), "http://", args)
	}

	call := r.connect("")
	call("status", nil)
	call("check", nil)
	rest, err := wait()
	require.NoError(t, err, rest)
	assert.Equal(t, r.Git("rev-parse", "main"), r.Git("rev-parse", "origin/main"))
	assert.NotContains(t, r.output(r.git(nil, "sphinx", "status")), address)
}

func TestAKilledPageIsNotOffered(t *testing.T) {
	r := newUnattended(t)
	server := r.command(nil, "git-sphinx", "check", "--browser") // not through git, so that the kill reaches it
	first, wait := r.start(server)
	require.Regexp(t, pageAddress, first)
	require.NoError(t, server.Process.Kill())
	_, err := wait()
	require.Error(t, err)
	assert.NotRegexp(t, pageAddress, r.output(r.git(nil, "sphinx", "status")))
}

func TestAnEditorsPushOpensTheBrowserAndWaits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs setsid, and a desktop that variables can stand in for")
	}
	r := newUnattended(t)
	browser := filepath.Join(t.TempDir(), "xdg-open")
	require.NoError(t, os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1\" >\"$0.log\"\n"), 0o755))
	push := func(variables ...string) *exec.Cmd {
		variables = append(variables, "SPHINX_UI=", "PATH="+filepath.Dir(browser)+":"+os.Getenv("PATH"))
		return r.command(variables, "setsid", "-w", "git", "push") // an editor gives git no terminal
	}
	said, err := push("CI=").CombinedOutput()
	require.Error(t, err)
	assert.NotRegexp(t, pageAddress, string(said), "there is no desktop")

	first, wait := r.start(push("CI=", "DISPLAY=:0", "SPHINX_WAIT=2s"))
	rest, err := wait()
	require.Error(t, err)
	assert.Contains(t, rest, "git sphinx check")
	assert.Eventually(t, func() bool {
		opened, _ := os.ReadFile(browser + ".log")
		return string(opened) == pageAddress.FindString(first)+"\n"
	}, time.Minute, 10*time.Millisecond)
}

func TestWithoutLoopbackThePushIsPlainlyRefused(t *testing.T) {
	if exec.Command("unshare", "--net", "true").Run() != nil {
		t.Skip("it needs the right to make a network namespace, in which loopback is down")
	}
	r := newUnattended(t)
	said, err := r.command([]string{"SPHINX_UI=browser", "SPHINX_WAIT=1s"}, "unshare", "--net", "git", "push").CombinedOutput()
	require.Error(t, err)
	assert.Regexp(t, `(?s)cannot listen on loopback.*needs a check.*git sphinx check`, string(said))
}
