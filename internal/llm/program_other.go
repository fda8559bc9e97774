//go:build !unix

package llm

import "os/exec"

// endWithChildren leaves the default, which ends the program alone: there are
// no process groups to signal here.
func endWithChildren(*exec.Cmd) {}
