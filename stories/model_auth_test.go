//go:build linux

package stories

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAKeyIsTypedUnseen(t *testing.T) {
	for typed, code := range map[string]int{"typed-CANARY\n": 0, "typed-CANARY\x03": 130} {
		work := t.TempDir()
		cmd := exec.Command("git-sphinx", "auth", "set", "groq")
		cmd.Dir, cmd.Env = work, append(environment(work), "PATH="+os.Getenv("PATH"))
		terminal, err := pty.Start(cmd)
		require.NoError(t, err)
		defer terminal.Close()
		echoes := func() bool {
			state, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
			return err == nil && state.Lflag&unix.ECHO != 0
		}
		require.Eventually(t, func() bool { return !echoes() }, time.Minute, 5*time.Millisecond)
		_, err = terminal.WriteString(typed)
		require.NoError(t, err)
		screen, _ := io.ReadAll(terminal) // a closed terminal reads as an error
		_ = cmd.Wait()

		assert.Equal(t, code, cmd.ProcessState.ExitCode(), "%s", screen)
		assert.NotContains(t, string(screen), "CANARY")
		assert.True(t, echoes(), "the terminal is as it was")
		_, err = os.Stat(filepath.Join(work, "home", ".config", "git-sphinx", "keys.json"))
		assert.Equal(t, code == 0, err == nil)
	}
}
