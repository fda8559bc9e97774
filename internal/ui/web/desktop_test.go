package web

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDesktopsAndOpeners(t *testing.T) {
	for _, c := range []struct {
		os, variables string
		desktop       bool
		first         string
	}{
		{"linux", "", false, ""},
		{"linux", "DISPLAY=:0", true, "xdg-open URL"},
		{"freebsd", "WAYLAND_DISPLAY=w", true, "xdg-open URL"},
		{"linux", "DISPLAY=:99,CI=true", false, ""},
		{"linux", "DISPLAY=:0,CI=false", true, "xdg-open URL"},
		{"linux", "WSL_DISTRO_NAME=Debian", true, "wslview URL"},
		{"linux", "BROWSER=firefox --new-window", false, "firefox --new-window URL"},
		{"linux", "BROWSER=chromium --app=%s,DISPLAY=:0", true, "chromium --app=URL"},
		{"linux", "BROWSER=helper.sh,VSCODE_IPC_HOOK_CLI=x,SSH_CONNECTION=x", true, "helper.sh URL"},
		{"darwin", "", true, "open URL"},
		{"darwin", "SSH_CONNECTION=x", false, ""},
		{"windows", "", true, "rundll32.exe url.dll,FileProtocolHandler URL"},
		{"windows", "TF_BUILD=True", false, ""},
	} {
		variables := map[string]string{}
		for v := range strings.SplitSeq(c.variables, ",") {
			name, value, _ := strings.Cut(v, "=")
			variables[name] = value
		}
		s := system{os: c.os, env: func(name string) string { return variables[name] }}
		assert.Equal(t, c.desktop, s.hasDesktop(), c)
		assert.Equal(t, c.first, strings.Join(append(s.openers("URL"), nil)[0], " "), c)
	}
}

func TestLaunchFallsBackAndLeavesGitBehind(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in browser is a shell script")
	}
	t.Setenv("CI", "true") // never the real browser
	t.Setenv("GIT_DIR", "leaked")
	t.Setenv("BROWSER", "no-such-browser")
	assert.False(t, Launch("URL"))

	browser := filepath.Join(t.TempDir(), "my browser")
	require.NoError(t, os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1 [$GIT_DIR]\" >\"$0.log\"\n"), 0o755))
	t.Setenv("BROWSER", "no-such-browser:"+browser)
	assert.True(t, Launch("URL"))
	assert.Eventually(t, func() bool {
		got, _ := os.ReadFile(browser + ".log")
		return string(got) == "URL []\n"
	}, time.Minute, 10*time.Millisecond)
}
