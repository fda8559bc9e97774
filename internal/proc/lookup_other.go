//go:build !linux && !darwin && !windows

package proc

import "os"

// lookUp knows only this process's parent, which is git unless a hook manager
// stands between.
func lookUp(pid int) (process, bool) {
	if pid == os.Getpid() {
		return process{pid: pid, parent: os.Getppid()}, true
	}
	return process{pid: pid}, true
}
