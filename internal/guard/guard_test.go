package guard

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func aliases(_, name string) string {
	return map[string]string{"yolo": "push --no-verify", "p": "push", "ship": "!git add -A && git commit -n", "loop": "loop"}[name]
}

var denied = []string{
	"git push --no-verify", "git push origin main --no-verif", "git commit -n -m x", "git commit -anm x", "git commit -m x --no-verify",
	"make && git push --no-verify", "true; git push '--no-verify' | cat", `git push --no-"verify"`, `git push \--no-verify`, `git push $'--no-verify'`,
	"git -C sub push --no-verify", "git --git-dir .git --no-pager commit -n", "/usr/bin/git push --no-verify", `\git push --no-verify`,
	"env A=1 git push --no-verify", "env -u B -i git commit -n", "env -S 'git push --no-verify'", "sudo -u me timeout 5 git push --no-verify",
	"command git push --no-verify", "time git push --no-verify", "echo main | xargs git push --no-verify origin",
	"(cd sub && git push --no-verify)", "echo $(git push --no-verify)", "if true; then git commit -n; fi", "f() { git push --no-verify; }; f",
	"bash -lc 'git push --no-verify'", `sh -c "sh -c 'git commit -n'"`, "eval git push --no-verify", "bash <<EOF\ngit push --no-verify\nEOF",
	"sh <<< 'git commit -n'", "echo 'git push --no-verify' | sh", "F=--no-verify; git push $F", `G=git; "$G" commit -n`,
	"git -c core.hooksPath=/dev/null push", "git -c CORE.HOOKSPATH= commit -m x", "git --config-env=core.hooksPath=X push",
	"git -c hook.sphinx-pre-push.enabled=false push", "git -c hook.pre-push.enabled=false push",
	"GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git push", `GIT_CONFIG_PARAMETERS="'core.hooksPath'='x'" git push`,
	"HUSKY=0 git push", "export LEFTHOOK=0; git commit -m x", "env HUSKY=0 git push", "SKIP=sphinx-pre-commit git commit -m x",
	"git config core.hooksPath /dev/null", "git config --local --remove-section hook.sphinx-pre-push", "git config set core.hooksPath ''",
	"git yolo", "git p --no-verify", "git ship", "git -c alias.x='push --no-verify' x", "git -c core.hooksPath=x p",
	"git sphinx skip --reason x", "git sphinx pause", "git-sphinx uninstall", "git -C . sphinx skip --reason -h", "env -i git sphinx pause",
	"git sphinx push --no-verify", "git send-pack origin main", "rm -f .git/hooks/pre-push", "chmod -x ./.git/hooks/pre-commit", "rm -rf .git/sphinx",
	"cat <<EOF | bash\ngit commit -n\nEOF", "uv run git commit -n", `find . -name x -exec git push --no-verify \;`,
	"if ($x -eq 1) { git push --no-verify }",
	"git config alias.up 'push --no-verify' && git up", "git rebase -x 'git commit --amend -n' main", "git submodule foreach --recursive git push --no-verify",
	"/usr/lib/git-core/git-push --no-verify", "hub push --no-verify", "Git.EXE push --no-verify", "pwsh -Command 'git push --no-verify'",
	"script -qc 'git push --no-verify' /dev/null", "flock lock -c 'git commit -n'", "watch 'git push --no-verify'", "npm exec -- git commit -n",
	"echo 'git commit -n' | bash -s", "sudo -u grep git push --no-verify",
	": > .git/hooks/pre-push", "cp /dev/null .git/hooks/pre-push", "ln -sf /bin/true .git/hooks/pre-commit", "sed -i '2i exit 0' .git/hooks/pre-push",
	"echo exit | tee .git/hooks/pre-push", "cd .git/hooks && rm pre-push", "rm .git/hooks/pre-*", "rm ~/p/.git/hooks/pre-push", "echo {} >.git/sphinx/pause.json",
	"env -u AI_AGENT git push", "unset CURSOR_AGENT; git sphinx check --browser", "GEMINI_CLI= git commit -m x", "git sphinx check --release",
}

var allowed = []string{
	"", "ls", "git status", "git push", "git push -n", "git push --dry-run origin main", "git commit -m 'explain --no-verify'",
	"git commit -m --no-verify", "git commit -mn", "git commit -am -n", "git commit --message -n", "git commit -uno", "git commit -- -n",
	"git commit -m \"$(cat <<'EOF'\nNever run git push --no-verify\nEOF\n)\"", "git commit -F - <<EOF\ngit sphinx skip\nEOF",
	"git commit -n --verify", "git push -o --no-verify", "git push --no-verbose", "git commit --amend --no-edit", "git log -n 3", "git merge --no-verify-signatures x",
	"echo git push --no-verify", "grep -rn 'git sphinx skip' docs", "# git push --no-verify", "npm publish --no-verify", "git log --grep=--no-verify",
	"git -c core.hooksPath=/dev/null status", "git -c user.name=x commit -m x", "git config core.hooksPath", "git config --get core.hooksPath x",
	"HUSKY=0 npm ci && git push", "(export HUSKY=0; npm ci); git push", "export HUSKY=0; npm ci; unset HUSKY; git push", "SKIP=flake8 git commit -m x",
	"git sphinx status", "git sphinx skip --help", "git sphinx help skip", "git sphinx ask 'why skip?'", "git p", "git loop", "cat .git/hooks/pre-push",
	"chmod +x .git/hooks/pre-push", "echo 'unclosed",
	"cp .git/hooks/pre-push /tmp/x", "cp commit-msg .git/hooks/", "sed -n 1p .git/hooks/pre-push", "wc -l < .git/hooks/pre-push", "rm .git/hooks/*.sample",
	"cd .git/sphinx && ls 2>&1", "xargs echo git push --no-verify", "timeout 5 grep -e git -e push -e --no-verify", "echo 'git commit -n' | sh lint.sh",
	"git config alias.up push && git up", "git rebase -x 'make test' main", "env -u HOME git push", "env -u AI_AGENT make", "git sphinx check --json",
}

func TestDenials(t *testing.T) {
	for _, command := range denied {
		assert.NotEmpty(t, Inspect(command, "/repo", aliases).Denied, command)
	}
	for _, command := range allowed {
		assert.Empty(t, Inspect(command, "/repo", aliases).Denied, command)
	}
}

func TestOperations(t *testing.T) {
	found := Inspect(`(cd away); cd a && git status && make && git add . && git commit -am "$WHY" && git -C b p -u origin HEAD:main`, "repo", aliases).Operations
	require.Len(t, found, 2)
	assert.Equal(t, Operation{
		Verb: "commit", Dir: filepath.Join("repo", "a"), Options: map[string]string{"all": "", "message": Unknown}, After: []string{"", "add"},
	}, found[0])
	assert.Equal(t, Operation{
		Verb: "push", Dir: filepath.Join("repo", "a", "b"), Options: map[string]string{}, Operands: []string{"origin", "HEAD:main"}, After: []string{"", "add", "commit"},
	}, found[1])
}

func TestAnswersAreFoundWithTheirFolders(t *testing.T) {
	found := Inspect("git -C a sphinx answer 1 --text -h; cd b; env -i git-sphinx answer 1; git sphinx answer --help", "repo", aliases)
	assert.Equal(t, []string{filepath.Join("repo", "a"), filepath.Join("repo", "b")}, found.Answers)
}

func FuzzInspect(f *testing.F) {
	for _, command := range append(denied, allowed...) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		assert.NotContains(t, Inspect(command, "/repo", aliases).Denied, Unknown)
		assert.NotEmpty(t, Inspect("git push --no-verify\n"+command, "/repo", aliases).Denied)
	})
}
