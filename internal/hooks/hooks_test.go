package hooks

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/marked"
	"github.com/git-sphinx/git-sphinx/internal/userfile"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// standIn plays git-sphinx: it logs each call and refuses. These tests are
// about files, so it ignores calls from a config hook, as the program does
// while a file is live; the stories cover that with the program itself.
const standIn = `#!/bin/sh
[ "$4" != config ] || exit 0
if [ -n "$SPHINX_PROBE" ]; then echo "$2 $(grep -c .)" >>"$SPHINX_PROBE"; exit 2; fi
{ echo "gate $2 $5"; cat; } >>"$LOG"
exit 2
`

// recorder is someone else's hook, which uses up its input.
const recorder = "#!/bin/sh\n{ echo \"theirs $1\"; cat; } >>\"$LOG\"\n"

type fixture struct {
	*gittest.Repo
	t            *testing.T
	top, program string
	lines        string // what git sends for push's two refs
}

func setUp(t *testing.T) *fixture {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in program is a shell script")
	}
	t.Parallel()
	f := &fixture{Repo: gittest.New(t), t: t}
	f.top = filepath.Dir(f.Dir)
	f.program = f.script("../it's $here/git-sphinx", standIn)
	head := f.Commit(gittest.Files{"a.txt": "a\n"})
	for _, ref := range []string{"one", "two"} {
		f.lines += "refs/heads/main " + head + " refs/heads/" + ref + " " + strings.Repeat("0", len(head)) + "\n"
	}
	return f
}

func (f *fixture) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *fixture) script(name, text string) string {
	require.NoError(f.t, userfile.Write(f.path(name), text, 0o755))
	return f.path(name)
}

func (f *fixture) install() Report {
	report, err := Install(f.t.Context(), f.Open(), Options{Program: f.program, Files: true})
	require.NoError(f.t, err)
	return report
}

func (f *fixture) uninstall() Report {
	report, err := Uninstall(f.t.Context(), f.Open())
	require.NoError(f.t, err)
	return report
}

// run returns what the hooks logged during a git command.
func (f *fixture) run(env []string, args ...string) (string, error) {
	log := filepath.Join(f.t.TempDir(), "log")
	env = append(append(gittest.Env(f.top), "LOG="+log), env...)
	_, err := gitx.Git(f.t.Context(), f.Dir, gitx.Call{Args: args, AsUser: true, Env: env})
	return head(log), err
}

func (f *fixture) push(env ...string) (string, error) {
	return f.run(env, "push", "--dry-run", "origin", "main:one", "main:two")
}

func (f *fixture) requireRefused(want string) {
	f.t.Helper()
	log, err := f.push()
	require.Error(f.t, err)
	require.Equal(f.t, want, log)
}

func (f *fixture) gate() string   { return "gate pre-push origin\n" + f.lines }
func (f *fixture) theirs() string { return "theirs origin\n" + f.lines }

func (f *fixture) prove(event string) error {
	_, err := Prove(f.t.Context(), f.Open(), event)
	return err
}

// files describes everything in and beside the repository but its objects.
func (f *fixture) files() map[string]string {
	found := map[string]string{}
	require.NoError(f.t, filepath.WalkDir(f.top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, "/objects/") {
			return err
		}
		info, err := entry.Info()
		link, _ := os.Readlink(path)
		found[path] = info.Mode().String() + link + "\n" + head(path)
		return err
	}))
	return found
}

// roundTrip checks that installing works, is repeatable and can be undone.
func (f *fixture) roundTrip(want string) {
	f.t.Helper()
	before := f.files()
	require.True(f.t, f.install().Changed)
	once := f.files()
	require.False(f.t, f.install().Changed)
	require.Equal(f.t, once, f.files())
	f.requireRefused(want)
	require.NoError(f.t, f.prove(PrePush))
	require.NoError(f.t, f.prove(PreCommit))
	require.Equal(f.t, once, f.files(), "the probe left a trace")
	require.True(f.t, f.uninstall().Changed)
	require.Equal(f.t, before, f.files())
	require.False(f.t, f.uninstall().Changed)
}

func TestEmptyRepository(t *testing.T) {
	f := setUp(t)
	require.ErrorContains(t, f.prove(PrePush), "not installed")
	f.roundTrip(f.gate())
}

func TestExistingHookRunsFirstWithTheSameInput(t *testing.T) {
	f := setUp(t)
	f.script(".git/hooks/pre-push", recorder)
	f.roundTrip(f.theirs() + f.gate())
}

func TestExistingHookThatFailsStopsTheGate(t *testing.T) {
	f := setUp(t)
	f.script(".git/hooks/pre-push", recorder+"exit 7\n")
	f.roundTrip(f.theirs())
}

func TestEmptyInputStaysEmpty(t *testing.T) {
	f := setUp(t)
	f.Git("push", "-q", "origin", "main")
	f.script(".git/hooks/pre-push", recorder)
	f.install()
	log, _ := f.run(nil, "push", "origin", "main")
	assert.Equal(t, "theirs origin\ngate pre-push origin\n", log)
}

func TestDisabledHookStaysDisabled(t *testing.T) {
	f := setUp(t)
	f.Write(gittest.Files{".git/hooks/pre-push": recorder})
	f.roundTrip(f.gate())
}

func TestLinkedHookKeepsItsNameAndNeighbours(t *testing.T) {
	f := setUp(t)
	f.script("tools/dispatch", "#!/bin/sh\nexec \"$(dirname \"$0\")/$(basename \"$0\").d/one\" \"$@\"\n")
	f.script(".git/hooks/pre-push.d/one", recorder)
	require.NoError(t, os.Symlink("../../tools/dispatch", f.path(".git/hooks/pre-push")))
	f.roundTrip(f.theirs() + f.gate())
}

func TestReplacedHookLosesNothing(t *testing.T) {
	f := setUp(t)
	f.script(".git/hooks/pre-push", "#!/bin/sh\n# the oldest\n")
	f.install()
	f.script(".git/hooks/pre-push", recorder)
	assert.Contains(t, f.install().Notes[0], "pre-push.before-sphinx.1")
	assert.Contains(t, head(f.path(".git/hooks/pre-push.before-sphinx.1")), "the oldest")
	f.requireRefused(f.theirs() + f.gate())
}

func TestEditsToOurHookAreSaved(t *testing.T) {
	f := setUp(t)
	f.install()
	text := head(f.path(".git/hooks/pre-push")) + "make lint\n"
	f.script(".git/hooks/pre-push", text)
	f.uninstall()
	assert.Equal(t, text, head(f.path(".git/hooks/pre-push.edited")))
}

func TestInstallFromLinkedWorktree(t *testing.T) {
	f := setUp(t)
	main := f.Repo
	f.Git("worktree", "add", "-q", "--detach", "../second")
	f.Repo = f.At(filepath.Join(f.top, "second"))
	f.install()
	f.requireRefused(f.gate())
	f.Repo = main
	f.requireRefused(f.gate())
}

func TestProgramIsFoundOnPathOrMissed(t *testing.T) {
	f := setUp(t)
	f.script(".git/hooks/pre-push", recorder)
	f.install()
	moved := f.script("../bin/git-sphinx", standIn)
	require.NoError(t, os.Remove(f.program))
	log, _ := f.push("PATH=" + filepath.Dir(moved) + ":/usr/bin:/bin")
	assert.Equal(t, f.theirs()+f.gate(), log)

	_, err := f.push("PATH=/usr/bin:/bin")
	assert.ErrorContains(t, err, "remove this hook: mv '")
	assert.ErrorContains(t, err, "hooks/pre-push.before-sphinx' '")
}

func TestLFSArrivingLaterStillUploads(t *testing.T) {
	f := setUp(t)
	f.install()
	require.NoError(t, os.MkdirAll(f.path(".git/lfs/objects"), 0o755))
	lfs := f.script("../bin/git-lfs", strings.Replace(recorder, "$1", "$2", 1))
	log, _ := f.push("PATH=" + filepath.Dir(lfs) + ":" + os.Getenv("PATH"))
	assert.Equal(t, f.theirs()+f.gate(), log)
}

func TestSharedHooksFolderIsRelayedNotTouched(t *testing.T) {
	for name, point := range map[string]func(f *fixture){
		"from an included file": func(f *fixture) {
			f.Git("config", "--file", "../everyones.config", "core.hooksPath", f.path("../everyones"))
			f.Git("config", "include.path", f.path("../everyones.config"))
		},
		"relative": func(f *fixture) { f.Git("config", "core.hooksPath", "../everyones") },
		"by a link": func(f *fixture) {
			require.NoError(f.t, os.Symlink(f.path("../everyones"), f.path(".git/hooks")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.script("../everyones/pre-push", recorder)
			f.script("../everyones/post-checkout", "#!/bin/sh\necho \"${0##*/}\" >>\"$LOG\"\n")
			point(f)
			f.roundTrip(f.theirs() + f.gate())

			f.install()
			entries, _ := os.ReadDir(f.path("../everyones"))
			assert.Len(t, entries, 2)
			log, err := f.run(nil, "worktree", "add", "-q", "--detach", "../second")
			require.NoError(t, err)
			assert.Equal(t, "post-checkout\n", log)
			f.Repo = f.At(filepath.Join(f.top, "second"))
			f.requireRefused(f.theirs() + f.gate())
		})
	}
}

func TestMovedRepositoryKeepsItsSharedHooks(t *testing.T) {
	f := setUp(t)
	f.Git("config", "core.hooksPath", filepath.Dir(f.script("../everyones/pre-push", recorder)))
	f.install()
	moved := filepath.Join(f.top, "moved [1]")
	require.NoError(t, os.Rename(f.Dir, moved))
	f.Repo = f.At(moved)
	log, _ := f.push()
	assert.Equal(t, f.theirs(), log)
	f.install()
	f.requireRefused(f.theirs() + f.gate())
}

// husky lays out what husky 9 generates.
func (f *fixture) husky() {
	for _, event := range gateEvents {
		f.script(".husky/_/"+event, "#!/bin/sh\n[ ! -f .husky/"+event+" ] || exec sh -e .husky/"+event+" \"$@\"\n")
	}
	f.Git("config", "core.hooksPath", ".husky/_")
}

func (f *fixture) needOldGit() {
	if readsConfigHooks(f.Git("version")) {
		f.t.Skip("this git has config hooks, which come before the route under test")
	}
}

func TestHuskyScriptCanUseUpInputAndExit(t *testing.T) {
	f := setUp(t)
	f.needOldGit()
	f.husky()
	f.Write(gittest.Files{".husky/pre-push": recorder + "exit 0"})
	f.roundTrip(f.theirs() + f.gate())
}

func TestHuskyArrivingLaterIsDiagnosed(t *testing.T) {
	f := setUp(t)
	f.needOldGit()
	f.install()
	f.husky()
	err := f.prove(PrePush)
	assert.ErrorContains(t, err, "husky runs the hooks here")
	assert.Contains(t, hint.Of(err), "git sphinx install")
	f.install()
	f.requireRefused(f.gate())
}

func TestHuskyInAFreshCloneIsForeseen(t *testing.T) {
	f := setUp(t)
	f.Write(gittest.Files{".husky/pre-push": recorder})
	f.install()
	f.requireRefused(f.gate())
	f.husky()
	f.requireRefused(f.theirs() + f.gate())
}

func TestHuskyWorktreeWithoutStubs(t *testing.T) {
	f := setUp(t)
	f.needOldGit()
	f.husky()
	f.install()
	f.Git("worktree", "add", "-q", "--detach", "../second")
	f.Repo = f.At(filepath.Join(f.top, "second"))
	assert.ErrorContains(t, f.prove(PrePush), "core.hooksPath is .husky/_")
	f.install()
	f.requireRefused(f.gate())
}

func TestFrameworkKeepsItsPlace(t *testing.T) {
	f := setUp(t)
	f.script(".git/hooks/pre-push", "#!/bin/sh\n# File generated by pre-commit\nexec \"$0.legacy\" \"$@\"\n")
	f.script(".git/hooks/pre-push.legacy", recorder)
	f.roundTrip(f.theirs() + f.gate())
}

func TestLineWrittenByHand(t *testing.T) {
	for line, fault := range map[string]string{
		`"$sphinx" "$@"`:                 "",
		`cat >/dev/null; "$sphinx" "$@"`: "0 of 2 ref lines",
		`"$sphinx" "$@" || true`:         "git goes on when it refuses",
		`"$sphinx" "$@"; "$sphinx" "$@"`: "runs 2 times",
		`exit 0; "$sphinx" "$@"`:         "did not reach the program",
	} {
		t.Run(fault, func(t *testing.T) {
			f := setUp(t)
			text := "#!/bin/sh\nsphinx() { " + quote(f.program) + " \"$@\"; }\n" + strings.ReplaceAll(line, `"$sphinx"`, "sphinx hook pre-push")
			hook := f.script(".git/hooks/pre-push", text)
			assert.Equal(t, Manual, f.install().Hooks[0].Route)
			assert.Equal(t, text, head(hook))
			if fault == "" {
				assert.NoError(t, f.prove(PrePush))
			} else {
				assert.ErrorContains(t, f.prove(PrePush), fault)
			}
		})
	}
}

func TestProbeRunsNobodyElsesHook(t *testing.T) {
	f := setUp(t)
	for _, event := range gateEvents {
		f.script(".git/hooks/"+event, "#!/bin/sh\ntouch ran\n")
	}
	f.install()
	require.NoError(t, f.prove(PrePush))
	require.NoError(t, f.prove(PreCommit))
	assert.NoFileExists(t, f.path("ran"))
}

func TestPrepareHooksComeAndGo(t *testing.T) {
	f := setUp(t)
	_, err := Install(t.Context(), f.Open(), Options{Program: f.program, Prepare: true, Files: true})
	require.NoError(t, err)
	amend := []string{"commit", "-q", "--amend", "--no-verify", "-m", "Reword"}
	log, err := f.run(nil, amend...)
	require.NoError(t, err)
	assert.Regexp(t, `^gate post-commit \ngate post-rewrite amend\n\w+ \w+\n$`, log)
	f.install()
	log, _ = f.run(nil, amend...)
	assert.Empty(t, log)
}

func TestRedundant(t *testing.T) {
	f := setUp(t)
	redundant := func(route Route) bool { return Redundant(t.Context(), f.Open(), PrePush, route) }
	assert.False(t, redundant(Husky))
	f.install()
	for _, route := range []Route{Config, Husky, Lefthook, Framework} {
		assert.True(t, redundant(route), route)
	}
	assert.False(t, redundant(File))
	assert.False(t, redundant(""))
	require.NoError(t, os.Chmod(f.path(".git/hooks/pre-push"), 0o644))
	assert.False(t, redundant(Config), "git skips a file that is not executable")
}

func TestStoredFormats(t *testing.T) {
	f := setUp(t)
	const samples = "../../testdata/formats/hooks/"
	for _, event := range []string{PrePush, PreCommit, "post-rewrite"} {
		sample := head(samples + "1-" + event)
		assert.False(t, edited(event, sample), "%s has changed: give it a new format, and go on recognising this one", event)
		f.script(".git/hooks/"+event, sample)
	}
	f.Write(gittest.Files{".husky/pre-push": head(samples + "1-husky")})
	assert.Empty(t, f.uninstall().Notes)
	assert.NoFileExists(t, f.path(".git/hooks/pre-push"))
	assert.Equal(t, "npm test\n", head(f.path(".husky/pre-push")))

	f.script(".git/hooks/pre-commit", strings.Replace(head(samples+"1-pre-commit"), "format 1", "format 2", 1))
	before := f.files()
	_, installErr := Install(t.Context(), f.Open(), Options{Program: f.program})
	_, uninstallErr := Uninstall(t.Context(), f.Open())
	for _, err := range []error{installErr, uninstallErr} {
		assert.ErrorAs(t, err, new(*marked.NewerError))
		assert.ErrorContains(t, err, "format 2")
	}
	assert.Equal(t, before, f.files())
}

func TestFrameworkPush(t *testing.T) {
	f := setUp(t)
	base := f.Git("rev-parse", "HEAD")
	f.Git("push", "-q", "origin", "main")
	tip := f.Commit(gittest.Files{"a.txt": "b\n"})
	for branch, want := range map[string]string{"main": base, "new": strings.Repeat("0", 40)} {
		env := map[string]string{
			"REMOTE_NAME": "origin", "REMOTE_URL": f.Remote, "LOCAL_BRANCH": "HEAD", "REMOTE_BRANCH": "refs/heads/" + branch, "FROM_REF": base, "TO_REF": tip,
		}
		push, err := FrameworkPush(t.Context(), f.Open(), func(name string) string { return env[strings.TrimPrefix(name, "PRE_COMMIT_")] })
		require.NoError(t, err)
		assert.Equal(t, Push{"origin", f.Remote, "HEAD " + tip + " refs/heads/" + branch + " " + want + "\n"}, push)
	}
	_, err := FrameworkPush(t.Context(), f.Open(), func(string) string { return "" })
	assert.ErrorContains(t, err, "did not describe a push")
}

func TestLefthookJobKeepsTheRestOfTheFile(t *testing.T) {
	for _, text := range []string{
		"", "# mine\n", "colors: false", "pre-push:\n", "pre-push:\n    parallel: true # fast\n",
		"pre-push:\r\n  scripts:\r\n    mine.sh:\r\n      runner: sh\r\nother: 1\r\n", "pre-push:\n  scripts:\nother: 1\n",
	} {
		added, err := addJob(text, PrePush, ".yml")
		require.NoError(t, err, text)
		added, err = addJob(added, PreCommit, ".yml")
		require.NoError(t, err, text)
		assert.Subset(t, jobNames(added, PrePush), append(jobNames(text, PrePush), lefthookJob))
		var config struct {
			Push struct{ Follow, Parallel *bool } `yaml:"pre-push"`
		}
		require.NoError(t, yaml.Unmarshal([]byte(added), &config))
		assert.Equal(t, new(true), config.Push.Follow, added)
		assert.Equal(t, new(strings.Contains(text, "parallel: true")), config.Push.Parallel, "the person's own setting stays")
		removed, err := marked.Remove(added)
		require.NoError(t, err)
		assert.Equal(t, text, removed)
	}
	for _, text := range []string{"pre-push: {parallel: true}\n", "- a list\n", ": ["} {
		_, err := addJob(text, PrePush, ".yml")
		assert.Error(t, err, text)
	}
}
