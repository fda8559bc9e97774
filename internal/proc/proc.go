// Package proc ties the lives of processes together, or keeps them apart. A
// process that is killed sends its children no signal, and git is no exception.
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
// manager between it and this process. If this may have been started as "git
// sphinx", the nearest git is perhaps not the one that ran the hook.
func WhileGitLives(ctx context.Context, asSubcommand bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		line := lineToGit(asSubcommand) // slow on Windows, and a hook that does not wait never needs it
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

// lineToGit returns this process and its ancestors up to the git that ran the
// hook. With none near, it stops at the parent.
func lineToGit(asSubcommand bool) []process {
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
			if end = len(line); !asSubcommand || end > 2 {
				break
			}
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
