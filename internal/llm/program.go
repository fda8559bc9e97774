package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/proc"
)

// A program is a signed-in coding client, used as a bare model: with no tools,
// hooks, servers, instructions or memory of its own.
type program interface {
	// invoke describes one run. Its files go in the folder scratch.
	invoke(p plan, scratch string) invocation
	decode(stdout []byte, scratch string) (Message, Usage, error)
	// signIn is the command that shows whether the user is signed in.
	signIn() string
}

// An invocation is everything that a program is given.
type invocation struct {
	Arguments []string          `json:"arguments"`
	Files     map[string]string `json:"files,omitempty"`
	Input     string            `json:"input"`
}

// insideVariable is set for a program, so that it cannot start another.
const insideVariable = "SPHINX_INSIDE_MODEL"

// FindProgram returns the path of a provider that is a program.
func (c *Client) FindProgram() (string, error) {
	path, err := exec.LookPath(cmp.Or(c.config.Program, c.Name))
	seen := filepath.Base(c.config.LastSeen)
	if err != nil && c.config.Program == "" && strings.EqualFold(strings.TrimSuffix(seen, filepath.Ext(seen)), c.Name) {
		path, err = exec.LookPath(c.config.LastSeen)
	}
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", hint.Wrap(fmt.Errorf("the %s program was not found", cmp.Or(c.config.Program, c.Name)),
			"install it, or give its full path with 'git config --global sphinx.program PATH'")
	}
	return path, nil
}

func (c *Client) run(ctx context.Context, req Request) (Message, error) {
	if os.Getenv(insideVariable) != "" {
		return Message{}, errors.New("a program that serves as the model may not start another")
	}
	path, err := c.FindProgram()
	if err != nil {
		return Message{}, err
	}
	if err := c.config.Meter.Allow(); err != nil {
		return Message{}, err
	}
	p := c.plan(req)
	reply, usage, err := c.runIsolated(ctx, path, p)
	if err == nil {
		reply, err = p.finish(reply, req.Stream, false)
	}
	c.config.Meter.Record(usage, err != nil)
	if err != nil {
		return Message{}, hint.Wrap(err, "check that you are signed in with '"+c.program.signIn()+"', or choose another sphinx.provider")
	}
	return reply, nil
}

// runIsolated runs the program in an empty folder, which it then removes.
func (c *Client) runIsolated(ctx context.Context, path string, p plan) (Message, Usage, error) {
	scratch, err := os.MkdirTemp("", "git-sphinx-model-")
	if err != nil {
		return Message{}, Usage{}, err
	}
	defer os.RemoveAll(scratch)
	call, empty := c.program.invoke(p, scratch), filepath.Join(scratch, "empty")
	err = os.Mkdir(empty, 0o700)
	for name, text := range call.Files {
		err = cmp.Or(err, os.WriteFile(name, []byte(text), 0o600))
	}
	if err != nil {
		return Message{}, Usage{}, err
	}

	var stdout, stderr cappedBuffer
	cmd, end, err := proc.Tethered(ctx, path, call.Arguments...)
	if err != nil {
		return Message{}, Usage{}, err
	}
	defer end()
	cmd.Dir, cmd.Env = empty, programEnvironment(os.Environ(), empty)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(call.Input), &stdout, &stderr
	cmd.WaitDelay = time.Second
	failure := cmd.Run()
	if stdout.full {
		return Message{}, Usage{}, errTooLong
	}
	reply, usage, err := c.program.decode(stdout.text.Bytes(), scratch)
	if failure != nil && !errors.Is(failure, exec.ErrWaitDelay) {
		reason := stderr.text.String()
		if err != nil && (reason == "" || !errors.Is(err, ErrEmpty)) {
			reason = err.Error()
		}
		return Message{}, usage, fmt.Errorf("%w: %s", failure, oneLine(reason, 300))
	}
	return reply, usage, err
}

// programEnvironment removes what points to the repository or to a calling
// agent's session, and every API key: a program would bill one in place of the plan.
func programEnvironment(environ []string, dir string) []string {
	dropped := []string{
		"PWD", "OLDPWD", "AI_AGENT", "CLAUDECODE", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT",
		"CODEX_THREAD_ID", "CODEX_CI", "CODEX_API_KEY", "OPENAI_BASE_URL",
	}
	for _, p := range Providers() {
		dropped = append(dropped, p.KeyVariable)
	}
	kept := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "SPHINX_") || slices.Contains(dropped, name) ||
			strings.HasPrefix(name, "CLAUDE_") && strings.Contains(name, "SESSION")
	})
	return append(kept, insideVariable+"=1", "PWD="+dir)
}

// transcript flattens a conversation for a program that takes one prompt.
func transcript(messages []Message) string {
	var parts []string
	for _, m := range messages {
		if m.FromModel {
			m.Text = "<your-earlier-reply>\n" + m.Text + "\n</your-earlier-reply>"
		}
		parts = append(parts, m.Text)
	}
	return strings.Join(parts, "\n\n")
}

// A cappedBuffer refuses more than maxReply bytes, which closes the writer's pipe.
type cappedBuffer struct {
	text bytes.Buffer
	full bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.full = b.full || b.text.Len()+len(p) > maxReply; b.full {
		return 0, errTooLong
	}
	return b.text.Write(p)
}
