//go:build unix

package command

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// watched runs its argument beside a watchdog, which ends the process group when
// descriptor 3 closes. That happens however this process ends, a kill included.
const watched = `{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-`

// shell returns the command for a line, and what ends all that it starts.
func shell(ctx context.Context, line string) (*exec.Cmd, func(), error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", watched, "sh", line)
	cmd.ExtraFiles = []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd, func() { _, _ = theirs.Close(), ours.Close() }, nil
}
