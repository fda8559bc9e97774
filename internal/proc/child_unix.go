//go:build unix

package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// watched runs its arguments beside a watchdog, which ends the process group when
// descriptor 3 closes. That happens however this process ends, a kill included.
const watched = `{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
exec "$@" 3<&-`

// Tethered returns the command for a program, given by its path. The program and
// all that it starts end with ctx, with this process, or when end is called,
// which the caller must do.
func Tethered(ctx context.Context, path string, args ...string) (cmd *exec.Cmd, end func(), err error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd = exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", watched, "sh", path}, args...)...)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd, func() { _, _ = theirs.Close(), ours.Close() }, nil
}

// Detach lets a command outlive this process. It gets no terminal and no
// inherited file, so Ctrl-C does not reach it and git does not wait for it.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A pre-push hook inherits git's pipe to the remote, and the push does not
	// end while anybody holds that open.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}
