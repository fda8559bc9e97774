// Package background runs this program again, apart from the git command that
// set it off, and waits for a burst of commits to end.
package background

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/proc"
)

// Start runs this program with more variables and other arguments, and does not
// wait for it. The child has no terminal and none of the caller's files, so
// neither git nor a shell waits for it, and Ctrl-C does not reach it.
func Start(dir string, env []string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Dir = dir
	// These describe the hook's moment and folder, and are soon out of date.
	passing := []string{"GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX"}
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(passing, name)
	})
	cmd.Env = append(cmd.Env, env...)
	proc.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // so that a caller that lives long keeps no zombie
	return nil
}
