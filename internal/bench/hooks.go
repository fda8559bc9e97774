//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A contender is a way to have a hook, and the targets for it.
type contender struct {
	name string
	// prepare runs before the base is committed, and install afterwards.
	prepare func(*repo)
	install func(*operation)
	branch  string
	// mostAdded is a share of what Node adds; mostGit is by hook.
	mostAdded float64
	mostGit   map[string]int
}

func contenders() []contender {
	nothing := func(*repo) {}
	return []contender{
		{name: "no hook", branch: "main", prepare: nothing, install: func(*operation) {}},
		{name: "empty Node hook", branch: "main", prepare: nothing, install: installNode},
		{
			name: "git sphinx, not covered", branch: "topic", prepare: nothing, install: installSphinx,
			mostAdded: 0.4, mostGit: map[string]int{"pre-push": 2, "pre-commit": 2},
		},
		{
			name: "git sphinx, valid receipt", branch: "main", install: passSphinx,
			prepare:   func(r *repo) { r.write(".sphinxconfig", `{"events": ["pre-push", "pre-commit"]}`) },
			mostAdded: 0.5, mostGit: map[string]int{"pre-push": 4, "pre-commit": 6},
		},
		{name: "lefthook, one job of `true`", branch: "main", prepare: nothing, install: installLefthook},
		{
			name: "grip-hook, remembered pass", branch: "main", install: passGrip,
			prepare: func(r *repo) { r.write(".grip.toml", "provider = \"fake\"\nrequire_tty = true\n") },
		},
	}
}

func (l *lab) hooksTable(rounds int) string {
	progress("installing the hooks")
	all := contenders()
	events := []func(*repo, func(*repo)) *operation{(*repo).pushOf, (*repo).commitOf}
	var ops []*operation
	var trials []*trial
	for _, ready := range events {
		for _, c := range all {
			r := l.newProject(c.branch)
			c.prepare(r)
			op := ready(r, usualChange)
			c.install(op)
			ops, trials = append(ops, op), append(trials, op.whole())
		}
	}
	asking := l.newProject("main").pushOf(usualChange)
	installSphinx(asking)
	question := asking.firstQuestion()
	interleave(rounds, append(trials, question)...)

	t := newTable("Command", "Hook", "Time", "Adds", "× Node", "Git processes", "Target")
	for i, op := range ops {
		first := i - i%len(all)
		c, bare, node := all[i-first], trials[first], trials[first+1]
		added, processes, target := trials[i].adds(bare), op.gitProcesses(), ""
		share := added / node.adds(bare)
		if most := c.mostGit[op.hook]; most > 0 {
			target = verdict(fmt.Sprintf("≤ %.1f×, ≤ %d", c.mostAdded, most), share <= c.mostAdded && processes <= most)
		}
		t.row(op.args[0], c.name, trials[i].String(), fmt.Sprintf("%.1f", added), fmt.Sprintf("%.2f", share), fmt.Sprint(processes), target)
	}
	share := question.median() / trials[1].adds(trials[0])
	t.row("push", "git sphinx, to the first question", question.String(), "", fmt.Sprintf("%.2f", share), "", verdict("≤ 3×", share <= 3))
	return t.String()
}

func installNode(op *operation) {
	must(os.WriteFile(filepath.Join(op.dir, ".git", "hooks", op.hook), []byte("#!/usr/bin/env node\n"), 0o755))
}

// installLefthook keeps it from running Git LFS's hook too, as it would wherever that is installed.
func installLefthook(op *operation) {
	op.write("lefthook.yml", "skip_lfs: true\n"+op.hook+":\n  jobs:\n    - run: \"true\"\n")
	op.run("lefthook", "install")
}

func installSphinx(op *operation) { op.git("sphinx", "install") }

// examiner writes one question at a time, and accepts any answer.
const examiner = `if grep -q '"op":"write"'
then echo "{\"questions\":[{\"prompt\":\"What happens to job $$?\",\"key\":\"It is retried.\",\"path\":\"src/jobs.py\"}]}"
else echo '{"verdict":"correct","feedback":"Yes."}'
fi`

// passSphinx gets a receipt through a scripted examiner, which is set for these
// commands alone.
func passSphinx(op *operation) {
	installSphinx(op)
	op.requireRefusal()
	for next := []string{"check", "--json"}; ; {
		var check struct {
			ID, Status string
			Question   struct{ ID string }
		}
		cmd := op.command("git-sphinx", next...)
		cmd.Env = append([]string{"SPHINX_PROVIDER=command", "SPHINX_COMMAND=" + examiner}, cmd.Env...)
		if must(json.Unmarshal([]byte(output(cmd)), &check)); check.Status == "passed" {
			return
		}
		next = []string{"answer", check.ID, "--question", check.Question.ID, "--text", "It goes back on the queue.", "--json"}
	}
}

// passGrip takes grip's offline quiz, in which any long answer is right.
func passGrip(op *operation) {
	op.run("grip", "install", "--stage", op.hook)
	op.requireRefusal()
	defer op.undo()
	screen := op.onTerminal()
	defer screen.close()
	for question := 1; question <= 5; question++ {
		screen.await(fmt.Sprintf("Q%d/5", question))
		screen.await("> ")
		screen.send("It is retried, because the limit is higher now.\r")
	}
	must(screen.wait())
}
