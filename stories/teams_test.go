package stories

import (
	"crypto/rand"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	commands["team"], commands["key"], commands["ci"] = team, key, ci
}

// team NAME... is repo, with a policy for every branch and each name's key among
// the signers. The first key signs here, and the hooks are installed.
func team(ts *testscript.TestScript, _ bool, names []string) {
	repo(ts, false, nil)
	lines := []string{".sphinxsigners"}
	for _, name := range names {
		key(ts, false, []string{name})
		lines = append(lines, name+"@example.com "+strings.TrimSpace(ts.ReadFile(keyFile(ts, name)+".pub")))
	}
	git(ts, "config", "user.signingkey", keyFile(ts, names[0]))
	write(ts, false, lines)
	write(ts, false, []string{".sphinxconfig", `{"branches": ["*"]}`})
	commit(ts, false, []string{".sphinxsigners", ".sphinxconfig"})
	git(ts, "push", "-q")
	git(ts, "config", "--global", "push.autoSetupRemote", "true")
	git(ts, "sphinx", "install")
}

func keyFile(ts *testscript.TestScript, name string) string {
	return filepath.Join(ts.Getenv("HOME"), name)
}

// key NAME makes the key $HOME/NAME, and has this clone sign with it.
func key(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", keyFile(ts, args[0])))
	git(ts, "config", "user.signingkey", keyFile(ts, args[0]))
}

// ci CODE [OPTION...] verifies the remote's branch "topic" in a fresh clone, which
// has none of the objects that were amended away.
func ci(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("WORK"), "ci", rand.Text())
	git(ts, "clone", "-q", "--no-local", "-b", "topic", filepath.Join(ts.Getenv("WORK"), "remote.git"), dir)
	exits(ts, false, append([]string{args[0], "git", "-C", dir, "sphinx", "verify", "--fetch", "origin", "origin/main..HEAD"}, args[1:]...))
}
