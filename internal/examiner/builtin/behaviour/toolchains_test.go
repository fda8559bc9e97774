package behaviour

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// needTools skips a test, and says so, unless some programs are installed.
func needTools(t *testing.T, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
}

// tryScript writes files into a folder, and returns what a shell script prints there. Its complaints go into the error.
func tryScript(t *testing.T, dir string, files map[string]string, script, input string) (string, error) {
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %.2000s%.500s", err, &complaints, out)
	}
	return string(out), nil
}

// runScript is like tryScript, in a new folder and for a script that has to succeed.
func runScript(t *testing.T, files map[string]string, script, input string) string {
	out, err := tryScript(t, t.TempDir(), files, script, input)
	require.NoError(t, err)
	return out
}
