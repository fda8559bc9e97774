//go:build unix

package llm

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// standIn writes a script in place of a program. It records how it was run.
func standIn(t *testing.T, name, script string) (client *Client, recorded func(what string) string) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, name)
	const record = `#!/bin/sh
here=${0%/*}
printf '[%s]' "$@" >"$here/arguments"
env >"$here/environment"
pwd >"$here/folder"
ls -A >"$here/listing"
cat >"$here/input"
while [ $# -gt 0 ]; do
	case $1 in --output-last-message) last=$2 ;; --output-schema) cp "$2" "$here/schema" ;; esac
	shift
done
`
	require.NoError(t, os.WriteFile(path, []byte(record+script), 0o700))
	client, err := New(Config{Provider: name, Program: path, Model: "m", Meter: &tally{}})
	require.NoError(t, err)
	return client, func(what string) string {
		text, err := os.ReadFile(filepath.Join(dir, what))
		require.NoError(t, err)
		return strings.TrimSpace(string(text))
	}
}

const chooseReply = `reply='{"say":"","lookups":[{"tool":"read","arguments":{"path":"a"}}]}'
grep -q 'TOOL OUTPUT' "$here/input" && reply='{"say":"hi"}'
usage='"usage":{"input_tokens":10,"output_tokens":2}'
`

func TestProgramsRunIsolated(t *testing.T) {
	for _, name := range []string{"GIT_DIR", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "SPHINX_API_KEY"} {
		t.Setenv(name, "CANARY")
	}
	for name, c := range map[string]struct {
		script    string
		arguments []string
	}{
		"claude": {
			`echo "{\"subtype\":\"success\",\"structured_output\":$reply,$usage}"`,
			[]string{"[-p][--safe-mode][--tools][][--strict-mcp-config][--setting-sources][]", "[--no-session-persistence]", "[--json-schema][{", "[--model][m]"},
		},
		"codex": {
			`echo "$reply" >"$last"; echo '{"type":"error","message":"reconnecting"}'; echo "{\"type\":\"turn.completed\",$usage}"`,
			[]string{"[exec][--json][--ephemeral][--ignore-user-config]", "[--sandbox][read-only]", "[-c][features.shell_tool=false]", "[--output-schema]", "[-]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			client, recorded := standIn(t, name, chooseReply+c.script)
			converse(t, client, sampleRequest())
			for _, want := range c.arguments {
				assert.Contains(t, recorded("arguments"), want)
			}
			assert.NotContains(t, recorded("arguments"), "a long diff")
			assert.Contains(t, recorded("input"), "a long diff")
			assert.False(t, strings.Contains(recorded("environment"), "=CANARY"), "a variable was passed on")
			assert.True(t, strings.Contains(recorded("environment"), insideVariable+"=1"), "the guard is not set")
			assert.Empty(t, recorded("listing"))
			assert.NoDirExists(t, recorded("folder"))
		})
	}
}

func TestAProgramAnswersInPlainText(t *testing.T) {
	client, _ := standIn(t, "claude", `echo '{"subtype":"success","structured_output":{"text":"Because.","lookups":[]}}'`)
	streamed := ""
	req := sampleRequest()
	req.Schema, req.Stream = nil, func(text string) { streamed += text }
	_, err := client.Send(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, "Because.", streamed)
}

func TestAProgramsFailureIsNamed(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"claude", `exit 0`, "empty"},
		{"claude", `echo 'cannot nest' >&2; exit 1`, "exit status 1: cannot nest"},
		{"claude", `echo '{"subtype":"success","is_error":true,"result":"Not logged in"}'; exit 1`, "Not logged in"},
		{"claude", `echo '{"subtype":"error_max_structured_output_retries"}'`, "error_max_structured"},
		{"claude", `echo '{"subtype":"success","result":"{}"}'; exit 3`, "exit status 3"},
		{"claude", `yes`, "4 MiB"},
		{"codex", `echo '{}' >"$last"; echo '{"type":"turn.failed","error":{"message":"quota"}}'`, "quota"},
		{"codex", `echo '{"type":"turn.completed"}'`, "empty"},
	} {
		client, _ := standIn(t, c.name, c.script)
		_, err := client.Send(t.Context(), sampleRequest())
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAProgramIsBounded(t *testing.T) {
	client, _ := standIn(t, "claude", `sleep 60`)
	client.config.Timeout = 100 * time.Millisecond
	_, err := client.Send(t.Context(), sampleRequest())
	assert.ErrorIs(t, err, context.DeadlineExceeded)

	client.config.Program += "-missing"
	_, err = client.Send(t.Context(), sampleRequest())
	assert.ErrorContains(t, err, "was not found")

	t.Setenv(insideVariable, "1")
	_, err = client.Send(t.Context(), sampleRequest())
	assert.ErrorContains(t, err, "may not start another")
}

func TestAProgramIsFoundWhereItWasLastSeen(t *testing.T) {
	client, _ := standIn(t, "claude", "")
	t.Setenv("PATH", t.TempDir())
	client.config.Program, client.config.LastSeen = "", client.config.Program
	path, err := client.FindProgram()
	require.NoError(t, err)
	assert.Equal(t, client.config.LastSeen, path)

	client.Name = "codex"
	_, err = client.FindProgram()
	assert.ErrorContains(t, err, "was not found", "one program does not stand in for the other")
}
