package background

import (
	"os/exec"
	"syscall"
)

func detach(cmd *exec.Cmd) {
	// With a console that has no window, the child's own children open none.
	const createNoWindow = 0x08000000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: createNoWindow | syscall.CREATE_NEW_PROCESS_GROUP}
}
