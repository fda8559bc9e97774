//go:build managers

// These tests run the built program beside real hook managers.
// .ci/lanes/hook-managers installs those and sets the variables read here.
package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// A manager is set up by a shell script. Its own hooks log their event to $RAN.
type manager struct {
	name, setUp string
	// displaces is set if, arriving later, it puts a hook file of ours out of use.
	displaces bool
}

const frameworkConfig = `echo 'repos: [{repo: local, hooks: [' >.pre-commit-config.yaml
	for event in pre-push pre-commit; do
		echo "{id: $event, name: log, entry: sh -c 'echo $event >>\$RAN', language: system, always_run: true, stages: [$event]}," >>.pre-commit-config.yaml
	done
	echo ']}]' >>.pre-commit-config.yaml
	git add .pre-commit-config.yaml
	git commit -qnm 'Add hooks'
	`

var managers = []manager{
	{"husky", `husky
		echo 'cat >/dev/null; echo pre-push >>"$RAN"' >.husky/pre-push
		echo 'echo pre-commit >>"$RAN"' >.husky/pre-commit`, true},
	{"lefthook", `for event in pre-push pre-commit; do
			mkdir -p .lefthook/$event
			echo "echo $event >>\"\$RAN\"" >.lefthook/$event/log.sh
			printf '%s:\n  scripts:\n    log.sh:\n      runner: sh\n' $event >>lefthook.yml
		done
		lefthook install`, true},
	{"pre-commit", frameworkConfig + "pre-commit install -t pre-push -t pre-commit", false},
	{"prek", frameworkConfig + "prek install -t pre-push -t pre-commit", false},
	{"own script", `for event in pre-push pre-commit; do
			rm -f .git/hooks/$event
			printf '#!/bin/sh\ncat >/dev/null; echo %s >>"$RAN"\n' $event >.git/hooks/$event
			chmod +x .git/hooks/$event
		done`, true},
	{"global hooksPath", `mkdir "$HOME/hooks"
		for event in pre-push pre-commit; do
			printf '#!/bin/sh\ncat >/dev/null; echo %s >>"$RAN"\n' $event >"$HOME/hooks/$event"
			chmod +x "$HOME/hooks/$event"
		done
		git config --global core.hooksPath '~/hooks'`, true},
}

type sandbox struct {
	t      *testing.T
	home   string
	env    []string
	oldGit bool
}

// onEachGit runs a test in a fresh repository, with the system's git and a new one.
func onEachGit(t *testing.T, test func(t *testing.T, fresh func(*testing.T) *sandbox)) {
	bin := os.Getenv("SPHINX_TEST_BIN")
	require.NotEmpty(t, bin, "run .ci/lanes/hook-managers")
	for name, git := range map[string]string{"system git": "/usr/bin", "new git": os.Getenv("SPHINX_TEST_NEW_GIT")} {
		t.Run(name, func(t *testing.T) {
			test(t, func(t *testing.T) *sandbox {
				t.Parallel()
				s := &sandbox{t: t, home: t.TempDir()}
				s.env = append(gittest.Env(s.home), "RAN="+filepath.Join(s.home, "ran"), "SPHINX_UI=none", "PYTHONDONTWRITEBYTECODE=1",
					"PATH="+strings.Join([]string{bin, git, os.Getenv("SPHINX_TEST_TOOLS"), "/usr/bin:/bin"}, ":"))
				require.NoError(t, os.Mkdir(filepath.Join(s.home, "work"), 0o755))
				s.must(`git init -qb main --bare ../remote.git; git init -qb main; git remote add origin "file://$HOME/remote.git"
					echo '{"events": ["pre-push", "pre-commit"]}' >.sphinxconfig
					echo 'limit = 1' >app.py; git add .; git commit -qm Start; git push -qu origin main`)
				_, err := s.sh("git hook -h | grep -q 'hook list'")
				s.oldGit = err != nil
				return s
			})
		})
	}
}

func (s *sandbox) sh(script string) (string, error) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = filepath.Join(s.home, "work"), s.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s *sandbox) must(script string) string {
	s.t.Helper()
	out, err := s.sh(script)
	require.NoError(s.t, err, "%s\n%s", script, out)
	return out
}

// ran returns what the manager's own hooks logged since the last look.
func (s *sandbox) ran() string { return s.must(`touch "$RAN"; cat "$RAN"; rm "$RAN"`) }

// refusedOnce checks that the gate, and only one call of it, stops a command.
func (s *sandbox) refusedOnce(command string) {
	s.t.Helper()
	out, err := s.sh(command)
	require.Error(s.t, err, out)
	require.Equal(s.t, 1, strings.Count(out, "git sphinx check"), out)
}

const (
	commit = "git commit -qm Change"
	// The covered branch comes second, where a route that passes on one ref loses it.
	push = "git push -q origin main:aside main:refs/heads/master"
	skip = "git sphinx skip --reason testing"
)

func (s *sandbox) gateAndManagerBothRun() {
	s.must("git sphinx doctor")
	assert.Empty(s.t, s.ran(), "the doctor ran someone else's hook")
	s.must("echo 'limit = 2' >app.py; git add app.py")
	for _, step := range [][2]string{{commit, "pre-commit\n"}, {push, "pre-push\n"}} {
		s.refusedOnce(step[0])
		s.must(skip)
		s.ran()
		s.must(step[0])
		assert.Equal(s.t, step[1], s.ran())
	}
}

func (s *sandbox) onlyManagerRuns() {
	s.must("git sphinx uninstall; echo 'limit = 3' >app.py; git add app.py")
	s.must(commit + "; git push -q origin main")
	assert.Equal(s.t, "pre-commit\npre-push\n", s.ran())
	assert.Empty(s.t, s.must("grep -rIlE 'git.sphinx[ .]|sphinx-hooks|hookProgram' . --exclude-dir=objects --exclude-dir=sphinx || true"))
}

func TestBesideManagers(t *testing.T) {
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		for _, m := range managers {
			t.Run(m.name+" first", func(t *testing.T) {
				s := fresh(t)
				s.must(m.setUp + "\ngit sphinx install")
				assert.Contains(t, s.must("git sphinx install --json"), `"changed": false`)
				s.gateAndManagerBothRun()
				s.onlyManagerRuns()
			})
			t.Run(m.name+" later", func(t *testing.T) {
				s := fresh(t)
				s.must("git sphinx install\n" + m.setUp)
				if m.displaces && s.oldGit {
					out, err := s.sh("git sphinx doctor")
					require.Error(t, err, out)
					assert.Contains(t, out, "git sphinx install")
					s.must("git sphinx install")
				}
				s.gateAndManagerBothRun()
				s.onlyManagerRuns()
			})
		}
	})
}

// A team's files may hold a route that each person's install has bettered.
func TestEveryRouteAtOnceRunsOnce(t *testing.T) {
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		for _, m := range managers {
			t.Run(m.name, func(t *testing.T) {
				s := fresh(t)
				s.must(m.setUp + "\ngit sphinx install --files")
				s.must("[ ! -d .husky ] || husky; [ ! -f lefthook.yml ] || lefthook install --force")
				s.gateAndManagerBothRun()
			})
		}
	})
}

// Lefthook would draw over the quiz, and keep what a waiting hook says to itself.
func TestLefthookLeavesTheTerminalToTheGate(t *testing.T) {
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		s := fresh(t)
		s.must(`printf 'source_dir_local: .mine\npre-push:\n  parallel: true\n  commands:\n    tests:\n      run: "true"\n' >lefthook.yml
			git add .; git commit -qm Hooks; git push -q; lefthook install; git sphinx install --files
			echo 'limit = 2' >app.py; git commit -qnam Change; git sphinx doctor`)
		assert.Empty(t, s.must("git status --short"))
		assert.NotContains(t, s.must("lefthook dump"), "parallel: true")
		s.must(`SPHINX_WAIT=1m git push >../said 2>&1 &
			until grep -qE 'git waits|failed to push' ../said; do sleep 0.1; done
			` + skip + `; wait $!`)

		if s.oldGit {
			out, _ := s.sh("sed -i 's/^sphinx=.*/echo sphinx: broken; exit 1/' .mine/pre-push/git-sphinx.sh; git sphinx doctor")
			assert.Contains(t, out, "did not reach the program: sphinx: broken")
		}
		assert.Empty(t, s.must("git sphinx uninstall >/dev/null 2>&1; git status --short"))
	})
}

func TestMissingProgramRefusesAndItsAdviceWorks(t *testing.T) {
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		s := fresh(t)
		const shortPath = `git=$(command -v git); PATH=/usr/bin:/bin; "$git" push -q origin main`
		s.must(`mkdir ../bin; cp "$(command -v git-sphinx)" ../bin; ../bin/git-sphinx install
			echo 'limit = 2' >app.py; git commit -qnam Change`)
		s.refusedOnce(shortPath)
		out, err := s.sh("rm ../bin/git-sphinx; " + shortPath)
		require.Error(t, err)
		_, advice, found := strings.Cut(out, "remove this hook: ")
		require.True(t, found, out)
		advice, _, _ = strings.Cut(advice, "\n")
		s.must(advice + "; " + shortPath)
	})
}

func TestLFSUploads(t *testing.T) {
	const lfs = "git lfs install --local || true; git lfs track '*.bin'"
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		for name, order := range map[string]string{"first": lfs + "; git sphinx install", "later": "git sphinx install; " + lfs} {
			t.Run(name, func(t *testing.T) {
				s := fresh(t)
				s.must(order + "; echo large >a.bin; echo 'limit = 2' >app.py; git add .; git commit -qnm Add; git sphinx doctor")
				s.refusedOnce("git push -q origin main")
				s.must(skip + "; rm -rf ../remote.git/lfs; git push -q origin main")
				assert.Equal(t, "large\n", s.must("cat ../remote.git/lfs/objects/*/*/*"))
			})
		}
	})
}

func TestPublishedFrameworkHooks(t *testing.T) {
	manifest, err := filepath.Abs("../.pre-commit-hooks.yaml")
	require.NoError(t, err)
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		s := fresh(t)
		s.must(`git init -q ../hooks; cp '` + manifest + `' ../hooks; git -C ../hooks add .; git -C ../hooks commit -qm Hooks
			echo "repos: [{repo: '$HOME/hooks', rev: '$(git -C ../hooks rev-parse HEAD)', hooks: [{id: sphinx-pre-commit}, {id: sphinx-pre-push}]}]" >.pre-commit-config.yaml
			echo 'limit = 2' >app.py; git add .; pre-commit install -t pre-push -t pre-commit`)
		s.refusedOnce(commit)
		s.must("git commit -qnm Change")
		s.refusedOnce("git push -q origin main")
		out, _ := s.sh("git sphinx doctor")
		assert.Contains(t, out, "only the first ref")
		before := s.must("git sphinx pending --json")
		s.must("git sphinx install; git sphinx doctor")
		s.refusedOnce("git push -q origin main")
		assert.Equal(t, before, s.must("git sphinx pending --json"), "both routes see the same snapshot")
	})
}

// The plugin is driven as OpenCode's documentation says each version drives it.
func TestOpenCodePlugin(t *testing.T) {
	driver, err := filepath.Abs("testdata/drive-opencode.mjs")
	require.NoError(t, err)
	onEachGit(t, func(t *testing.T, fresh func(*testing.T) *sandbox) {
		s := fresh(t)
		s.must(`echo '{"ceilings": {"nestingDepth": 1}}' >.sphinxconfig; git sphinx install --agents opencode
			printf 'def deep(a):\n    if a:\n        for b in a:\n            if b:\n                return b\n' >app.py
			cp .opencode/plugins/git-sphinx.js ../plugin.mjs`)
		assert.Equal(t, "1 denied allowed told\n2 denied allowed told\n", s.must(`node '`+driver+`' "$HOME/plugin.mjs"`))
	})
}
