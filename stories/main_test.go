// Package stories tests the product from outside, with real git and bare
// remotes. Each file in testdata/script is one story.
package stories

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-sphinx/git-sphinx/internal/cli"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/companion"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

// TestMain puts the programs on PATH, as copies of the test binary.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"git-sphinx":   func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
		"git-quiz":     func() { os.Exit(companion.Run("quiz", os.Args[1:])) },
		"git-receipts": func() { os.Exit(companion.Run("receipts", os.Args[1:])) },
		"examiner":     scriptedExaminer,
	})
}

// environment gives a story its own home and the scripted examiner, and keeps
// the quiz off the terminal of whoever runs the tests.
func environment(work string) []string {
	return append(gittest.Env(filepath.Join(work, "home")),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(work), "GORACE=atexit_sleep_ms=0", "SPHINX_UI=none",
		"SPHINX_PROVIDER=command", "SPHINX_COMMAND=examiner", "EXAMINER_LOG="+filepath.Join(work, "examiner.log"),
	)
}

func TestStories(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("..", "testdata", "script"),
		Setup: func(env *testscript.Env) error {
			for _, v := range environment(env.WorkDir) {
				name, value, _ := strings.Cut(v, "=")
				env.Setenv(name, value)
			}
			return os.MkdirAll(env.Getenv("HOME"), 0o700)
		},
		Cmds: commands,
		Condition: func(condition string) (bool, error) {
			if condition == "grammars" {
				return code.HasGrammars, nil
			}
			return false, os.ErrInvalid
		},
	})
}
