// Package proc notices when the git that started a hook has died. Git sends its
// hooks no signal when it is killed.
package proc

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// ErrGitEnded is the cause with which [WhileGitLives] ends its context.
var ErrGitEnded = fmt.Errorf("git has ended: %w", context.Canceled)

type process struct {
	pid, parent int
	name        string
}

// WhileGitLives returns a context that ends when git does, or any shell or hook
// manager between it and this process.
func WhileGitLives(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		line := lineToGit() // slow on Windows, and a hook that does not wait never needs it
		ticker := time.NewTicker(200 * time.Millisecond)
		defer ticker.Stop()
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-ticker.C:
				if !intact(line) {
					cancel(ErrGitEnded)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// lineToGit returns this process and its ancestors up to the outermost git that
// is near; "git sphinx" in a hook script is a git too. With none, it stops at
// the parent.
func lineToGit() []process {
	const near = 7
	var line []process
	end := 2
	for pid := os.Getpid(); len(line) < near && pid > 1; {
		p, ok := lookUp(pid)
		if !ok {
			break
		}
		line, pid = append(line, p), p.parent
		if strings.TrimSuffix(p.name, ".exe") == "git" {
			end = len(line)
		}
	}
	return line[:min(end, len(line))]
}

// intact reports whether each process lives under the same parent. The last
// one's parent may go, as a shell does after nohup.
func intact(line []process) bool {
	for i, was := range line {
		if now, ok := lookUp(was.pid); !ok || i < len(line)-1 && now.parent != was.parent {
			return false
		}
	}
	return true
}
