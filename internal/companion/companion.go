// Package companion hands a short command, such as "git quiz", to git-sphinx.
package companion

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Run runs a command of git-sphinx in place of this program, and returns the
// exit code if it returns at all.
func Run(command string, args []string) int {
	program, err := find()
	code := 1
	if err == nil {
		code, err = become(program, append([]string{command}, args...))
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "git %s: %v\nhint: install git-sphinx beside this program, or on PATH\n", command, err)
	}
	return code
}

// find prefers the git-sphinx that was installed with this program.
func find() (string, error) {
	if self, err := os.Executable(); err == nil {
		if program, err := exec.LookPath(filepath.Join(filepath.Dir(self), "git-sphinx")); err == nil {
			return program, nil
		}
	}
	return exec.LookPath("git-sphinx")
}
