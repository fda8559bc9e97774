package proc

import (
	"context"
	"os/exec"
	"syscall"
)

// Tethered returns the command for a program that ends with ctx. It ends alone:
// there are no process groups to signal here.
func Tethered(ctx context.Context, path string, args ...string) (cmd *exec.Cmd, end func(), err error) {
	return exec.CommandContext(ctx, path, args...), func() {}, nil
}

// Detach lets a command outlive this process, out of the reach of Ctrl-C.
func Detach(cmd *exec.Cmd) {
	// With a console that has no window, the child's own children open none.
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow | syscall.CREATE_NEW_PROCESS_GROUP}
}
