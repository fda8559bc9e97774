//go:build unix

package web

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A hook inherits git's pipe to the remote. A browser that kept it open would
// keep the push from ending.
func TestTheBrowserInheritsNoPipe(t *testing.T) {
	var pipe [2]int
	require.NoError(t, syscall.Pipe(pipe[:]))
	t.Cleanup(func() { _, _ = syscall.Close(pipe[0]), syscall.Close(pipe[1]) })
	browser := filepath.Join(t.TempDir(), "browser")
	const script = "#!/bin/sh\nif [ -p \"/dev/fd/$1\" ]; then echo open; else echo closed; fi >\"$0.log\"\n"
	require.NoError(t, os.WriteFile(browser, []byte(script), 0o755))

	require.True(t, start([]string{browser, strconv.Itoa(pipe[1])}))
	var said []byte
	require.Eventually(t, func() bool {
		said, _ = os.ReadFile(browser + ".log")
		return len(said) > 0
	}, time.Minute, 10*time.Millisecond)
	assert.Equal(t, "closed\n", string(said))
}
