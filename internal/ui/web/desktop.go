package web

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/proc"
)

// A system is an operating system and the variables of a process on it.
type system struct {
	os  string
	env func(string) string
}

func thisSystem() system { return system{os: runtime.GOOS, env: os.Getenv} }

func (s system) has(names ...string) bool {
	for _, name := range names {
		if s.env(name) != "" {
			return true
		}
	}
	return false
}

func (s system) isWSL() bool { return s.os == "linux" && s.has("WSL_DISTRO_NAME", "WSL_INTEROP") }

// HasDesktop reports whether a person would see a browser that was opened now.
func HasDesktop() bool { return thisSystem().hasDesktop() }

func (s system) hasDesktop() bool {
	switch ci := strings.ToLower(s.env("CI")); {
	case ci != "" && ci != "false" && ci != "0", s.has("TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"):
		return false // runners often have a display that nobody watches
	case s.has("VSCODE_IPC_HOOK_CLI") && s.has("BROWSER"):
		return true // a remote window, whose helper forwards the port
	case s.os == "darwin", s.os == "windows", s.isWSL():
		return !s.has("SSH_CONNECTION", "SSH_TTY")
	}
	return s.has("DISPLAY", "WAYLAND_DISPLAY")
}

// openers returns the commands that may open the address, best first. None of
// them goes through a shell.
func (s system) openers(url string) [][]string {
	var commands [][]string
	for _, browser := range filepath.SplitList(s.env("BROWSER")) {
		words := strings.Fields(browser)
		if _, err := os.Stat(browser); err == nil { // a path with spaces
			words = []string{browser}
		} else if len(words) == 0 {
			continue
		}
		if !strings.Contains(browser, "%s") {
			words = append(words, "%s")
		}
		for i, word := range words {
			words[i] = strings.ReplaceAll(word, "%s", url)
		}
		commands = append(commands, words)
	}
	windows := []string{"rundll32.exe", "url.dll,FileProtocolHandler", url}
	switch {
	case !s.hasDesktop():
		return commands
	case s.os == "darwin":
		return append(commands, []string{"open", url})
	case s.os == "windows":
		return append(commands, windows)
	case s.isWSL():
		commands = append(commands, []string{"wslview", url}, windows)
	}
	return append(commands, []string{"xdg-open", url}, []string{"gio", "open", url}, []string{"x-www-browser", url})
}

// Launch opens an address in the person's browser, and reports whether it seems
// to have worked.
func Launch(url string) bool {
	for _, words := range thisSystem().openers(url) {
		if start(words) {
			return true
		}
	}
	return false
}

// start runs an opener apart from this process. It gets none of git's pipes,
// which an editor would wait on, and none of its variables, which would follow
// the browser into whatever it starts.
func start(words []string) bool {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env = gitx.EnvironWithoutGit()
	proc.Detach(cmd)
	if cmd.Start() != nil {
		return false
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err == nil
	case <-time.After(time.Second): // it is the browser itself
		return true
	}
}
