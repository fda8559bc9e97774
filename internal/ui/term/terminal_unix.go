//go:build unix

package term

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
	xterm "golang.org/x/term"
)

// openTerminal fails in a background job, whose first read would stop it.
func openTerminal() (*terminal, error) {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, errNoTerminal
	}
	foreground, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP)
	if own, _ := unix.Getpgid(0); err != nil || foreground != own {
		_ = tty.Close()
		return nil, errNoTerminal
	}
	return &terminal{in: tty, out: tty}, nil
}

// pasted returns the input that follows a line faster than anyone types. Raw
// mode is the only way to see the part of it that no line break has ended.
func (t *terminal) pasted() []byte {
	fd := int(t.in.Fd())
	cooked, err := xterm.MakeRaw(fd)
	if err != nil {
		return nil
	}
	defer func() { _ = xterm.Restore(fd, cooked) }()
	var input []byte
	for buffer := make([]byte, 4096); readable(fd, pasteGap); {
		n, err := t.in.Read(buffer)
		if input = append(input, buffer[:n]...); err != nil {
			break
		}
	}
	return input
}

// readable uses select, since poll does not work on macOS's /dev/tty.
func readable(fd int, within time.Duration) bool {
	for {
		var set unix.FdSet
		set.Set(fd)
		timeout := unix.NsecToTimeval(within.Nanoseconds())
		if n, err := unix.Select(fd+1, &set, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return err == nil && n > 0
		}
	}
}
