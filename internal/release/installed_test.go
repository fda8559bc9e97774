//go:build installed && linux

package main

import (
	"archive/zip"
	"debug/elf"
	"debug/pe"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// A user has a repository, an empty home folder, and the programs below a prefix
// that .ci/lanes/package has filled.
type user struct {
	*gittest.Repo
	t            *testing.T
	prefix, home string
}

func newUser(t *testing.T, way string) *user {
	prefix := os.Getenv("SPHINX_TEST_" + way)
	require.NotEmpty(t, prefix, "run .ci/lanes/package")
	return &user{gittest.New(t), t, prefix, t.TempDir()}
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.SysProcAttr = u.Dir, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(gittest.Env(u.home), "PATH="+u.prefix+"/bin:/usr/bin:/bin", "TERM=dumb", "XDG_DATA_DIRS="+u.prefix+"/share:/usr/share")
	return cmd
}

func (u *user) run(args ...string) string {
	u.t.Helper()
	out, err := u.command(args...).CombinedOutput()
	require.NoError(u.t, err, "%s", out)
	return string(out)
}

type terminal struct {
	*os.File
	t   *testing.T
	cmd *exec.Cmd
}

func (u *user) start(args ...string) terminal {
	cmd := u.command(args...)
	file, err := pty.Start(cmd)
	require.NoError(u.t, err)
	hangUp := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	watchdog := time.AfterFunc(2*time.Minute, hangUp)
	u.t.Cleanup(func() {
		if watchdog.Stop(); cmd.ProcessState == nil {
			hangUp()
			_ = cmd.Wait()
		}
		_ = file.Close()
	})
	return terminal{file, u.t, cmd}
}

func (term terminal) await(text string) {
	term.t.Helper()
	var seen []byte
	for one := []byte{0}; !strings.HasSuffix(string(seen), text); seen = append(seen, one...) {
		_, err := term.Read(one)
		require.NoError(term.t, err, "no %q in: %s", text, seen)
	}
}

func (term terminal) press(keys string) {
	_, err := term.WriteString(keys)
	require.NoError(term.t, err)
}

// rightAnswer peeks at the key in the store, which no command prints.
func (u *user) rightAnswer() string {
	var check struct {
		Data struct {
			Quiz struct {
				Open struct {
					Question struct {
						Basis string
						Key   struct {
							Text    string
							Choices []int
						}
					}
				}
			}
		}
	}
	saved, _ := filepath.Glob(filepath.Join(u.Dir, ".git", "sphinx", "checks", "*.json"))
	require.Len(u.t, saved, 1)
	content, err := os.ReadFile(saved[0])
	require.NoError(u.t, err)
	require.NoError(u.t, json.Unmarshal(content, &check))
	question := check.Data.Quiz.Open.Question
	require.Equal(u.t, "behaviour", question.Basis, "the grammars are at work")
	answer := []string{question.Key.Text}
	for _, i := range question.Key.Choices {
		answer = append(answer, fmt.Sprint(i+1))
	}
	return strings.TrimSpace(strings.Join(answer, " "))
}

func TestAPushGoesThroughTheQuiz(t *testing.T) {
	const job = "def retry(job, tries, limit):\n    if tries %s limit:\n        drop(job)\n        return\n    send(job)\n"
	for _, way := range []string{"PACKAGE", "ARCHIVE", "SOURCE"} {
		t.Run(way, func(t *testing.T) {
			u := newUser(t, way)
			base := u.Commit(gittest.Files{"job.py": fmt.Sprintf(job, ">")})
			u.Git("push", "-q", "-u", "origin", "main")
			head := u.Commit(gittest.Files{"job.py": fmt.Sprintf(job, ">=")})
			assert.Contains(t, u.run("git", "sphinx", "version"), "grammars: included")
			u.run("git", "sphinx", "install")

			push := u.start("git", "push")
			push.await("Question 1 of 1")
			push.await("\n> ")
			require.Equal(t, base, u.Git("-C", u.Remote, "rev-parse", "main"))
			push.press(u.rightAnswer() + "\n")
			push.await("main -> main")
			require.NoError(t, push.cmd.Wait())
			assert.Equal(t, head, u.Git("-C", u.Remote, "rev-parse", "main"))
			assert.Contains(t, u.run("git", "receipts", "--json"), `"outcome": "passed"`)
			assert.Contains(t, u.run("git", "quiz", "-h"), "Usage: git sphinx quiz")

			if way == "SOURCE" {
				assert.Contains(t, u.run("git", "sphinx", "doctor"), "git sphinx docs --install-man")
				u.run("git", "sphinx", "docs", "--install-man")
			}
			assert.NotContains(t, u.run("git", "sphinx", "doctor"), "--install-man")
			for _, name := range []string{"sphinx", "quiz", "receipts"} {
				assert.Contains(t, u.run("git", name, "--help"), "GIT-"+strings.ToUpper(name)+"(1)")
				assert.NotContains(t, u.run("man", "--warnings", "git-"+name), "warning: ")
			}
		})
	}
}

func TestShellsComplete(t *testing.T) {
	const bash, zsh = "source /usr/share/bash-completion/bash_completion; ", "autoload -U compinit; compinit -u; "
	for _, c := range []struct{ way, shell, setUp string }{
		{"PACKAGE", "bash", bash},
		{"PACKAGE", "zsh", "fpath+=(${PATH%%/bin:*}/share/zsh/vendor-completions); " + zsh},
		{"SOURCE", "bash", bash + `eval "$(git sphinx completion bash)"; `},
		{"SOURCE", "zsh", zsh + `eval "$(git sphinx completion zsh)"; `},
	} {
		t.Run(c.way+" "+c.shell, func(t *testing.T) {
			u := newUser(t, c.way)
			shell := u.start(c.shell, map[string]string{"bash": "--norc", "zsh": "--no-rcs"}[c.shell])
			shell.press(c.setUp + "echo ready$((6*7))\n")
			shell.await("ready42")
			shell.press("git receipts --js\t\n")
			shell.await("[]")
			shell.press("git -C . sphinx vers\t--js\t\n")
			shell.await(`"grammars": true`)
			shell.press("git-sphinx docs agen\t\n")
			shell.await("# Coding agents")
		})
	}
	for way, setUp := range map[string]string{"PACKAGE": "", "SOURCE": "git sphinx completion fish | source; "} {
		t.Run(way+" fish", func(t *testing.T) {
			u := newUser(t, way)
			for typed, offered := range map[string]string{"git sphinx hook pre-c": "pre-commit\t", "git receipts --js": "--json\t"} {
				assert.Contains(t, u.run("fish", "-c", setUp+"complete -C '"+typed+"'"), offered)
			}
		})
	}
}

func TestLinuxProgramsAreStatic(t *testing.T) {
	programs, _ := filepath.Glob(filepath.Join(os.Getenv("SPHINX_TEST_PACKAGE"), "bin", "*"))
	require.Len(t, programs, 3)
	for _, path := range programs {
		program, err := elf.Open(path)
		require.NoError(t, err)
		assert.Nil(t, program.Section(".interp"), path)
		require.NoError(t, program.Close())
	}
}

func TestWindowsArchiveHasItsPrograms(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(os.Getenv("SPHINX_TEST_DIST"), "*-windows-amd64.zip"))
	if len(archives) == 0 {
		t.Skip("Windows is not among the targets")
	}
	archive, err := zip.OpenReader(archives[0])
	require.NoError(t, err)
	defer archive.Close()
	for _, name := range []string{"sphinx", "quiz", "receipts"} {
		file, err := archive.Open(strings.TrimSuffix(filepath.Base(archives[0]), ".zip") + "/bin/git-" + name + ".exe")
		require.NoError(t, err)
		content, err := io.ReadAll(file)
		require.NoError(t, err)
		program, err := pe.NewFile(strings.NewReader(string(content)))
		require.NoError(t, err)
		assert.EqualValues(t, pe.IMAGE_FILE_MACHINE_AMD64, program.Machine)
	}
}
