//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// A screen is git running on a pseudo-terminal.
type screen struct {
	cmd      *exec.Cmd
	terminal *os.File
	unread   []byte
	watchdog *time.Timer
}

func (op *operation) onTerminal() *screen {
	cmd := op.command("git", op.args...)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	must(err)
	s := &screen{cmd: cmd, terminal: terminal}
	s.watchdog = time.AfterFunc(time.Minute, s.kill)
	return s
}

// await returns once the text has been written to the terminal.
func (s *screen) await(text string) {
	chunk := make([]byte, 64<<10)
	for {
		if _, after, found := bytes.Cut(s.unread, []byte(text)); found {
			s.unread = after
			return
		}
		n, err := s.terminal.Read(chunk)
		if s.unread = append(s.unread, chunk[:n]...); err != nil {
			panic(fmt.Sprintf("%s in %s did not show %q, but ended with %q", s.cmd, s.cmd.Dir, text, s.unread[max(0, len(s.unread)-500):]))
		}
	}
}

func (s *screen) send(keys string) {
	_, err := s.terminal.WriteString(keys)
	must(err)
}

func (s *screen) wait() error {
	_, _ = io.Copy(io.Discard, s.terminal) // it ends in an error, when the last writer has gone
	return s.cmd.Wait()
}

// kill ends git's process group, which holds nothing else.
func (s *screen) kill() { _ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) }

func (s *screen) close() {
	if s.watchdog.Stop(); s.cmd.ProcessState == nil {
		s.kill()
		_ = s.wait()
	}
	_ = s.terminal.Close()
}

// peakMemory adds up the peak resident bytes of a process and those below it.
func peakMemory(pid string) (total int64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status") // one that has ended holds none
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &total)
	total <<= 10
	processes, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range processes {
		if status, _ := os.ReadFile(path); bytes.Contains(status, []byte("\nPPid:\t"+pid+"\n")) {
			total += peakMemory(filepath.Base(filepath.Dir(path)))
		}
	}
	return total
}

// firstQuestion times a push from its start until the built-in examiner's first
// question is on the terminal. Each run meets the store as it was at first.
func (op *operation) firstQuestion() *trial {
	store := filepath.Join(op.dir, ".git", "sphinx")
	before := map[string]bool{}
	entries, _ := os.ReadDir(store) // there may be none yet
	for _, entry := range entries {
		before[entry.Name()] = true
	}
	forget := func() {
		entries, err := os.ReadDir(store)
		must(err)
		for _, entry := range entries {
			if !before[entry.Name()] {
				must(os.RemoveAll(filepath.Join(store, entry.Name())))
			}
		}
	}
	return &trial{run: func() (time.Duration, int64) {
		start := time.Now()
		screen := op.onTerminal()
		screen.await(questionMark)
		took, peak := time.Since(start), peakMemory(fmt.Sprint(screen.cmd.Process.Pid))
		screen.close()
		forget()
		return took, peak
	}}
}

// questionMark is text that the screen has only while it shows a question.
const questionMark = "question 1 of"
