package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/guard"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// trialRecord marks the clone that "git sphinx try" makes, where an agent may answer.
const trialRecord = "try"

const handOver = "Do not look for another way. If git is waiting for a check, stop and ask the person to run 'git sphinx check' " +
	"in their own terminal. Then run the plain git command again."

// Objection returns why a shell command must not run, or "".
func Objection(ctx context.Context, e Event) string {
	found := guard.Inspect(e.Command, e.Dir, func(dir, name string) string {
		out, _ := gitx.Git(ctx, dir, gitx.Call{Args: []string{"config", "--get", "alias." + name}})
		return strings.TrimSpace(string(out))
	})
	if slices.ContainsFunc(found.Answers, func(dir string) bool { return !isTrial(ctx, dir) }) {
		found.Denied = "'git sphinx answer' is for the person to run, not an agent"
	}
	if found.Denied != "" {
		return "git sphinx denied this command: " + safe.Line(found.Denied) + ".\n" + handOver
	}
	if e.Agent != "gemini" {
		return ""
	}
	// Gemini CLI's shell empties core.hooksPath, so the gate has to run here.
	for _, op := range found.Operations {
		if err := standIn(ctx, e, op); err != nil {
			return safe.Text(err.Error())
		}
	}
	return ""
}

// isTrial reports whether a folder is in a clone that "git sphinx try" made.
func isTrial(ctx context.Context, dir string) (trial bool) {
	repo, err := gitx.OpenAt(ctx, dir)
	if err != nil {
		return false
	}
	defer repo.Close()
	err = receipts.Open(repo.CommonDir).View(ctx, func(tx *receipts.Tx) error {
		_, err := tx.Get(trialRecord, &trial)
		return err
	})
	return err == nil && trial
}

// standIn does for op what git's hook would have done. It works from tracking
// refs and a copy of the index: the command has not been approved yet, so no
// part of it may run and no remote may be contacted.
func standIn(ctx context.Context, e Event, op guard.Operation) error {
	if op.Has("dry-run", "help", "delete") {
		return nil
	}
	_, missing := os.Stat(op.Dir)
	dir, event := op.Dir, "pre-"+op.Verb
	if missing != nil {
		dir = e.Dir
	}
	repo, err := gitx.OpenAt(ctx, dir)
	if errors.Is(err, gitx.ErrNotRepository) {
		return nil
	} else if err != nil {
		return err
	}
	defer repo.Close()
	if !hooks.Installed(ctx, repo, event) && !slices.Contains(Installed(repo.Root), e.Agent) {
		return nil
	}
	rules, err := gate.LoadRules(repo.Root)
	if err != nil {
		return fmt.Errorf("git sphinx: %w", err)
	}
	g := rehearsal{repo: repo, op: op, policy: rules.Policy}
	// After a switch of branch, say, not even the destination is known.
	possible := g.policy.Enabled && slices.Contains(g.policy.Events, gate.Event(event))
	if missing != nil || strings.Contains(strings.Join(op.Operands, "")+op.Options["repo"], guard.Unknown) {
		return g.unclear(possible)
	} else if g.after(sameBranch...) {
		return g.unclear(possible && !g.namesOnlyUncovered(ctx))
	}
	if op.Verb == "commit" {
		return g.commit(ctx)
	}
	return g.push(ctx)
}

// rehearsal runs the gate on one operation before git does.
type rehearsal struct {
	repo   *gitx.Repo
	op     guard.Operation
	policy gate.Policy
}

// after reports whether the operation follows anything but the given verbs.
func (g rehearsal) after(but ...string) bool {
	return slices.ContainsFunc(g.op.After, func(verb string) bool { return !slices.Contains(but, verb) })
}

// namesOnlyUncovered reports whether a push spells out all its destinations, and
// the policy covers none of them.
func (g rehearsal) namesOnlyUncovered(ctx context.Context) bool {
	if g.op.Verb != "push" || len(g.op.Operands) < 2 {
		return false
	}
	config, err := g.repo.Config(ctx)
	if err != nil {
		return false
	}
	remote := cmp.Or(config.RemoteAt(g.op.Operands[0]), g.op.Operands[0])
	// With these, a branch that is named alone may go to another.
	mapped := len(config["remote."+remote+".push"]) > 0 || slices.Contains([]string{"upstream", "tracking"}, config.Get("push.default"))
	return !slices.ContainsFunc(g.op.Operands[1:], func(spec string) bool {
		colon := strings.LastIndex(spec, ":")
		name := strings.TrimPrefix(spec[colon+1:], "+")
		if name == "" || name == "HEAD" || strings.ContainsAny(name, "*@") || colon < 0 && mapped {
			return true
		}
		return g.policy.Covers(gate.PrePush, remote, "refs/heads/"+strings.TrimPrefix(strings.TrimPrefix(name, "refs/"), "heads/"))
	})
}

// unclear is the verdict on an operation whose content cannot be told from the
// command: it is sent back if the policy might hold it.
func (g rehearsal) unclear(covered bool) error {
	if !covered || g.policy.Mode != gate.Block {
		return nil
	}
	return errors.New("git sphinx cannot tell in advance what this 'git " + g.op.Verb + "' would hold. Run whatever comes before it first, " +
		"then run it as a command of its own, with its folder and arguments written out")
}

// hook runs `git sphinx hook` as an agent's shell would have, and returns what
// it said as the error if it refuses.
func (g rehearsal) hook(ctx context.Context, stdin string, env []string, args ...string) error {
	var said strings.Builder
	_, err := g.repo.Do(ctx, gitx.Call{
		Args: append([]string{"sphinx", "hook"}, args...), Stdin: strings.NewReader(stdin), Stdout: &said, Stderr: &said, AsUser: true,
		// The agent would give up on a hook that waits, and then run the command.
		Env: append(env, "GEMINI_CLI=1", "SPHINX_WAIT=0s", "SPHINX_UI=none"),
	})
	if err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(said.String()), err.Error()))
	}
	return nil
}
