//go:build unix

package command

import (
	"context"
	"os/exec"

	"github.com/git-sphinx/git-sphinx/internal/proc"
)

// shell returns the command for a line, and what ends all that it starts.
func shell(ctx context.Context, line string) (*exec.Cmd, func(), error) {
	return proc.Tethered(ctx, "/bin/sh", "-c", line)
}
