//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A lab is a folder of repositories, and the emptied environment in which
// everything runs there.
type lab struct {
	dir   string
	env   []string
	repos int
}

// newLab gives every program the same short PATH, with one link for each tool.
func newLab(dir, bin string) *lab {
	bin, err := filepath.Abs(bin)
	must(err)
	tools := filepath.Join(dir, "tools")
	must(os.Mkdir(tools, 0o755))
	must(os.Symlink(filepath.Join(bin, "git-sphinx"), filepath.Join(tools, "git-sphinx")))
	for _, name := range []string{"git", "node", "lefthook", "grip"} {
		path, err := exec.LookPath(name)
		if err != nil {
			panic(name + " is not on PATH; run .ci/optional/bench, which installs the other hooks")
		}
		must(os.Symlink(path, filepath.Join(tools, name)))
	}
	return &lab{dir: dir, env: []string{
		"HOME=" + dir, "PATH=" + tools + ":/usr/bin:/bin", "LANG=C.UTF-8", "TERM=xterm-256color", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Dev", "GIT_COMMITTER_EMAIL=dev@example.com",
	}}
}

// describe says what was measured, and on what.
func (l *lab) describe(rounds int) string {
	here := &repo{lab: l, dir: l.dir}
	version := func(tool string) string {
		return tool + " " + regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(here.run(tool, "--version"))
	}
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // the architecture will do
	if found := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); found != nil {
		processor = string(found[1])
	}
	return fmt.Sprintf("%d cores, %s, Linux; %s, %s, %s, %s, %s. Times are in milliseconds: the median of %d runs, then the quartiles.\n",
		runtime.NumCPU(), processor, runtime.Version(), version("git"), version("node"), version("lefthook"), version("grip"), rounds)
}

// A repo is a clone of a bare repository beside it.
type repo struct {
	*lab
	dir, remote string
}

func (l *lab) newRepo(branch string) *repo {
	l.repos++
	dir := filepath.Join(l.dir, fmt.Sprintf("repo-%d", l.repos))
	r := &repo{lab: l, dir: l.dir, remote: dir + ".git"}
	r.git("init", "-q", "-b", branch, "--bare", r.remote)
	r.git("-C", r.remote, "config", "receive.autoGC", "false")
	r.git("init", "-q", "-b", branch, dir)
	r.dir = dir
	r.git("config", "gc.auto", "0")
	r.git("remote", "add", "origin", r.remote)
	return r
}

// command has no terminal, whatever the benchmark has.
func (r *repo) command(tool string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(r.lab.dir, "tools", tool), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = r.dir, r.env, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func (r *repo) run(tool string, args ...string) string { return output(r.command(tool, args...)) }

func (r *repo) git(args ...string) string { return r.run("git", args...) }

func output(cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		panic(fmt.Sprintf("%s in %s: %v\n%s%s", cmd, cmd.Dir, err, out, &stderr))
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) write(name, content string) {
	path := filepath.Join(r.dir, name)
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path, []byte(content), 0o644))
}

// An operation is a push or a commit that is ready to be run again and again.
type operation struct {
	*repo
	hook string
	args []string
	// undo puts back what the operation changed.
	undo func()
}

// commitOf pushes the working tree as the base, then stages a change.
func (r *repo) commitOf(change func(*repo)) *operation {
	r.git("add", "--ignore-removal", ".")
	r.git("commit", "-q", "-m", "Start")
	r.git("push", "-q", "-u", "origin", "HEAD")
	base := r.git("rev-parse", "HEAD")
	change(r)
	r.git("add", "--ignore-removal", ".")
	return &operation{r, "pre-commit", []string{"commit", "-q", "-m", "Change"}, func() { r.git("update-ref", "HEAD", base) }}
}

// pushOf is like commitOf, and commits the change.
func (r *repo) pushOf(change func(*repo)) *operation {
	r.git(r.commitOf(change).args...)
	base := r.git("rev-parse", "HEAD~")
	return &operation{r, "pre-push", []string{"push", "-q"}, func() { r.git("-C", r.remote, "update-ref", "HEAD", base) }}
}

// whole times the operation, which must succeed.
func (op *operation) whole() *trial {
	return &trial{run: func() (time.Duration, int64) {
		defer op.undo()
		start := time.Now()
		op.git(op.args...)
		return time.Since(start), 0
	}}
}

// requireRefusal shows that the hook is at work, so that what lets git through
// afterwards is the pass.
func (op *operation) requireRefusal() {
	if op.command("git", op.args...).Run() == nil {
		panic("the " + op.hook + " hook in " + op.dir + " refuses nothing")
	}
}

// gitProcesses counts those that the hook starts, by git's own trace.
func (op *operation) gitProcesses() int {
	defer op.undo()
	trace, cmd := op.dir+".trace", op.command("git", op.args...)
	cmd.Env = append([]string{"GIT_TRACE2_EVENT=" + trace}, cmd.Env...)
	output(cmd)
	events, err := os.ReadFile(trace)
	must(err)
	_, inHook, _ := strings.Cut(string(events), `"hook_name":"`+op.hook+`"`)
	outermostGoesOn := regexp.MustCompile(`"event":"child_exit","sid":"[^"/]*"`)
	return strings.Count(outermostGoesOn.Split(inHook, 2)[0], `"event":"start"`)
}
