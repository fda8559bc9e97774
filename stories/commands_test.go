package stories

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// commands are what stories can use besides testscript's own.
var commands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"repo":    repo,
	"write":   write,
	"change":  change,
	"commit":  commit,
	"exits":   exits,
	"capture": capture,
	"field":   field,
	"refused": refused,
	"reply":   reply,
	"pass":    pass,
	"await":   await,
	"asked":   asked,
	"model":   model,
}

func git(ts *testscript.TestScript, args ...string) string {
	ts.Check(ts.Exec("git", args...))
	return strings.TrimSpace(ts.ReadFile("stdout"))
}

func sphinxJSON(ts *testscript.TestScript, into any, args ...string) {
	ts.Check(json.Unmarshal([]byte(git(ts, append(append([]string{"sphinx"}, args...), "--json")...)), into))
}

// repo [INIT-OPTION...] makes $WORK/repo, with app.py and other.py pushed to the
// bare $WORK/remote.git. Git ignores the rule files there, unless they are named.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	dir, remote := filepath.Join(work, "repo"), filepath.Join(work, "remote.git")
	git(ts, append([]string{"init", "-q", "-b", "main", "--bare", remote}, args...)...)
	git(ts, append([]string{"init", "-q", "-b", "main", dir}, args...)...)
	ts.Check(ts.Chdir(dir))
	git(ts, "remote", "add", "origin", remote)
	write(ts, false, []string{".git/info/exclude", ".sphinxconfig", ".sphinxignore", ".sphinxcontext.md"})
	commit(ts, false, []string{"app.py=0", "other.py=0"})
	git(ts, "push", "-q", "-u", "origin", "main")
}

// write FILE [LINE...] writes a file.
func write(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(strings.Join(append(args[1:], ""), "\n")), 0o644))
}

// change FILE=N... writes version N of a small Python function to each file.
func change(ts *testscript.TestScript, _ bool, args []string) {
	for _, arg := range args {
		if name, version, ok := strings.Cut(arg, "="); ok {
			write(ts, false, []string{
				name, fmt.Sprintf("def job_%x(tries, limit):", filepath.Base(name)),
				"    if tries > limit + " + version + ":", "        return False", "    send(tries)", "    return True",
			})
		}
	}
}

// commit FILE[=N]... commits the files past any hook, after a change for each N.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	change(ts, false, args)
	add := []string{"--literal-pathspecs", "add", "-f", "--"}
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		add = append(add, name)
	}
	git(ts, add...)
	git(ts, "commit", "-q", "--no-verify", "--allow-empty", "-m", "Change things")
}

// exits CODE PROGRAM [ARG...] is exec with an exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, not %s", code, args[0])
	}
}

// capture NAME PROGRAM [ARG...] sets a variable to a program's trimmed output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec(args[1], args[2:]...))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// field PATH VALUE compares a part of the last JSON output, such as 0.files.#,
// with a value: a string as it is, and anything else as compact JSON. With "->"
// for the value and a name after it, it sets that variable instead.
func field(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[0], ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else if step == "#" && list != nil {
			value = len(list)
		} else if found, ok := object[step]; ok {
			value = found
		} else {
			ts.Fatalf("the output has no %s", args[0])
		}
	}
	text, isString := value.(string)
	if !isString {
		encoded, _ := json.Marshal(value)
		text = string(encoded)
	}
	if args[1] == "->" {
		ts.Setenv(args[2], text)
	} else if (text == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], text)
	}
}

// refused [PUSH-ARG...] requires the gate to refuse a push and ask for a check.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	heads := func() string {
		out, err := exec.Command("git", "--git-dir", filepath.Join(ts.Getenv("WORK"), "remote.git"), "for-each-ref").Output()
		ts.Check(err)
		return string(out)
	}
	before := heads()
	if ts.Exec("git", append([]string{"push"}, args...)...) == nil || heads() != before {
		ts.Fatalf("the push went through")
	} else if !strings.Contains(ts.ReadFile("stderr"), "git sphinx check") {
		ts.Fatalf("the push failed without asking for a check")
	}
}

type check struct {
	ID, Status string
	Question   struct{ ID string }
}

// reply right|wrong|TEXT answers the open question of the newest check, and
// leaves the JSON result as the output.
func reply(ts *testscript.TestScript, _ bool, args []string) {
	text, named := map[string]string{"right": rightAnswer, "wrong": wrongAnswer}[args[0]]
	if !named {
		text = args[0]
	}
	var c check
	sphinxJSON(ts, &c, "check")
	sphinxJSON(ts, &c, "answer", c.ID, "--question", c.Question.ID, "--text", text)
}

// pass answers every open check rightly.
func pass(ts *testscript.TestScript, _ bool, _ []string) {
	var pending []check
	if sphinxJSON(ts, &pending, "pending"); len(pending) == 0 {
		ts.Fatalf("no check is open")
	}
	for _, c := range pending {
		for sphinxJSON(ts, &c, "check", "--id", c.ID); c.Status != "passed"; {
			sphinxJSON(ts, &c, "answer", c.ID, "--question", c.Question.ID, "--text", rightAnswer)
		}
	}
}

// await N waits until a git in the background has opened N checks.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var pending []check
		if sphinxJSON(ts, &pending, "pending"); strconv.Itoa(len(pending)) == args[0] {
			return
		}
	}
	ts.Fatalf("the checks did not open")
}

// asked PATH... compares the files of the examiner's last "write" request.
func asked(ts *testscript.TestScript, _ bool, args []string) {
	var paths []string
	for line := range strings.Lines(ts.ReadFile(ts.Getenv("EXAMINER_LOG"))) {
		var request struct{ Files []struct{ Path string } }
		if ts.Check(json.Unmarshal([]byte(line), &request)); len(request.Files) > 0 {
			paths = nil
		}
		for _, f := range request.Files {
			paths = append(paths, f.Path)
		}
	}
	if !slices.Equal(paths, args) {
		ts.Fatalf("the examiner was asked about %q", paths)
	}
}
