//go:build jobs

package attest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// These tests run the shell steps of the CI jobs, in checkouts laid out as the
// forges document them. .ci/lanes/ci-jobs runs them.

func project(t *testing.T) string {
	dir, err := filepath.Abs(filepath.Join("..", ".."))
	require.NoError(t, err)
	return dir
}

func readJob(t *testing.T, file string, into any) {
	content, err := os.ReadFile(filepath.Join(project(t), file))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(content, into))
}

// A request is a branch that was attested in a fork alone, then one more commit.
type request struct {
	checkout                   clone
	fork                       string
	base, attested, unattested string
}

func newRequest(t *testing.T) request {
	c := newTeam(t)
	r := request{base: c.Git("rev-parse", "main"), fork: filepath.Join(t.TempDir(), "fork.git")}
	c.Git("clone", "-q", "--bare", c.Remote, r.fork)
	r.attested = c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	_, err := c.Publish(t.Context(), r.fork)
	require.NoError(t, err)
	r.unattested = c.Commit(gittest.Files{"b.src": "b2\n"})
	c.Git("push", "-q", "origin", "topic")
	r.checkout = c.another()
	r.checkout.Git("switch", "-q", "--detach", "origin/topic")
	return r
}

func (r request) run(t *testing.T, script string, env ...string) (code int, output string) {
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = r.checkout.Dir, append(os.Environ(), env...)
	cmd.Env = append(cmd.Env, strings.Split(os.Getenv("SPHINX_TEST_GO_ENV"), "\n")...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(t, err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

func TestTheGitHubAction(t *testing.T) {
	var action struct {
		Runs struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	readJob(t, "action.yml", &action)
	r, temp := newRequest(t), t.TempDir()
	build, verify := action.Runs.Steps[1], action.Runs.Steps[2]
	code, out := r.run(t, build.Run, "GITHUB_ACTION_PATH="+project(t), "RUNNER_TEMP="+temp)
	require.Zero(t, code, out)

	for name, tc := range map[string]struct {
		base, head, fork string
		code             int
		summary          string
	}{
		"a fork":            {r.base, r.attested, r.fork, 0, "**Verified**"},
		"a new branch":      {strings.Repeat("0", 40), r.attested, r.fork, 0, "dev@example.com"},
		"one more commit":   {r.base, r.unattested, r.fork, 2, "`b.src` | **unattested**"},
		"nothing published": {r.base, r.attested, "", 2, "`a.src` | **unattested**"},
		"an unknown base":   {"nowhere", r.attested, "", 1, ""},
	} {
		r.checkout = r.checkout.another()
		summary := filepath.Join(temp, name)
		values := map[string]string{"BASE": tc.base, "HEAD": tc.head, "FORK": tc.fork, "TRUNK": "main", "SUMMARY": "true", "ALLOW_SKIPS": "true"}
		env := []string{"RUNNER_TEMP=" + temp, "GITHUB_STEP_SUMMARY=" + summary}
		for variable := range verify.Env {
			require.Contains(t, values, variable)
			env = append(env, variable+"="+values[variable])
		}
		code, out := r.run(t, verify.Run, env...)
		assert.Equal(t, tc.code, code, "%s: %s", name, out)
		assert.Regexp(t, `(?s)^::stop-commands::[0-9a-f]{32}\n.*\n::[0-9a-f]{32}::\n$`, out)
		written, err := os.ReadFile(summary)
		require.NoError(t, err)
		assert.Contains(t, string(written), tc.summary, name)
	}
}

// Actionlint reads only workflows, so the action's steps are put in one, beside
// the example with this action in place of its placeholder.
func TestActionlint(t *testing.T) {
	var action struct {
		Inputs map[string]map[string]any
		Runs   struct{ Steps []any }
	}
	readJob(t, "action.yml", &action)
	for _, input := range action.Inputs {
		input["type"] = "string"
	}
	steps, err := yaml.Marshal(map[string]any{
		"on":   map[string]any{"workflow_call": map[string]any{"inputs": action.Inputs}},
		"jobs": map[string]any{"steps": map[string]any{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	require.NoError(t, err)
	files := gittest.Files{".github/workflows/steps.yml": string(steps)}
	for from, to := range map[string]string{"action.yml": "action.yml", "integrations/github/sphinx.yml": ".github/workflows/sphinx.yml"} {
		content, err := os.ReadFile(filepath.Join(project(t), from))
		require.NoError(t, err)
		files[to] = strings.Replace(string(content), "OWNER/git-sphinx@COMMIT", "./", 1)
	}
	r := gittest.New(t)
	r.Write(files)
	lint := exec.Command("actionlint")
	lint.Dir = r.Dir
	out, err := lint.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestTheGitLabJob(t *testing.T) {
	var file struct {
		Sphinx struct {
			Before []string `yaml:"before_script"`
			Script []string
		}
	}
	readJob(t, "integrations/gitlab/sphinx.yml", &file)
	r := newRequest(t)
	env := []string{
		"SPHINX_SOURCE=" + project(t), "SPHINX_COMMIT=HEAD", "TMPDIR=" + t.TempDir(),
		"CI_PROJECT_ID=1", "CI_MERGE_REQUEST_PROJECT_ID=1", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
		"CI_MERGE_REQUEST_SOURCE_PROJECT_ID=2", "CI_MERGE_REQUEST_SOURCE_PROJECT_URL=" + r.fork, "CI_COMMIT_SHA=" + r.unattested,
	}
	code, path := r.run(t, strings.Join(file.Sphinx.Before, "")+`printf '\n%s' "$PATH"`, env...)
	require.Zero(t, code, path)
	env = append(env, "PATH="+path[strings.LastIndex(path, "\n")+1:])

	script := strings.Join(file.Sphinx.Script, "")
	code, out := r.run(t, script, append(env, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+r.attested)...)
	assert.Zero(t, code, out)
	code, out = r.run(t, script, env...)
	assert.Equal(t, 2, code, out)
	review, err := os.ReadFile(filepath.Join(r.checkout.Dir, "sphinx-review.md"))
	require.NoError(t, err)
	assert.Contains(t, string(review), "`b.src` | **unattested**")
}
