package command

import (
	"context"
	"os/exec"
	"syscall"
)

// shell prefers the sh that git brings and puts on a hook's PATH, so that one
// setting serves on every system.
func shell(ctx context.Context, line string) (*exec.Cmd, func(), error) {
	if sh, err := exec.LookPath("sh"); err == nil {
		return exec.CommandContext(ctx, sh, "-c", line), func() {}, nil
	}
	cmd := exec.CommandContext(ctx, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd, func() {}, nil
}
