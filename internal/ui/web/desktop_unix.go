//go:build unix

package web

import "syscall"

// detached keeps Ctrl-C from closing the browser, and the browser from taking
// the terminal.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
