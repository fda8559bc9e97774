package command

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

const maxReply = 4 << 20

// exchange runs the command once. Its whole process group ends with the request.
// Its complaints are passed on, unless they hold the key.
func (e *Examiner) exchange(ctx context.Context, request any, key string) ([]byte, error) {
	var in bytes.Buffer
	encoder := json.NewEncoder(&in)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, e.Timeout, hint.Errorf(
		"try again, or allow longer with 'git config sphinx.timeout 5m'", "the examiner command timed out: no reply within %s", e.Timeout))
	defer cancel()

	stdout := &capped{room: maxReply, overflow: func() {
		stop(hint.New("the examiner command's reply is over the limit of 4 MiB", advice))
	}}
	stderr := &capped{room: 2000, overflow: func() {}}
	cmd, end, err := shell(ctx, e.Command)
	if err != nil {
		return nil, err
	}
	defer end()
	cmd.Dir, cmd.Env = e.Dir, gitx.EnvironWithoutGit()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = &in, stdout, stderr
	cmd.WaitDelay = 200 * time.Millisecond
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay): // it replied, and left a child that holds the pipe
	case err != nil:
		if said := strings.TrimSpace(stderr.kept.String()); said != "" && !mentions(said, key) {
			err = fmt.Errorf("%w: %s", err, said)
		}
		return nil, hint.Errorf(advice, "the examiner command failed: %w", err)
	}
	return stdout.kept.Bytes(), nil
}

// mentions looks for the first words of a key, which survive any escaping.
func mentions(text, key string) bool {
	words := strings.FieldsFunc(key, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return key != "" && !slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool { return !strings.Contains(text, word) })
}

// capped keeps the first bytes that are written to it.
type capped struct {
	kept     bytes.Buffer
	room     int
	overflow func()
}

func (c *capped) Write(p []byte) (int, error) {
	fits := min(len(p), c.room-c.kept.Len())
	c.kept.Write(p[:fits])
	if fits < len(p) {
		c.overflow()
	}
	return len(p), nil
}
