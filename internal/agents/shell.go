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
)

const handOver = "Do not look for another way. If git is waiting for a check, stop and ask the person to run 'git sphinx check' " +
	"in their own terminal. Then run the plain git command again."

// Objection returns why a shell command must not run, or "".
func Objection(ctx context.Context, e Event) string {
	found := guard.Inspect(e.Command, e.Dir, func(dir, name string) string {
		out, _ := gitx.Git(ctx, dir, gitx.Call{Args: []string{"config", "--get", "alias." + name}})
		return strings.TrimSpace(string(out))
	})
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
	if missing != nil || g.after(sameBranch...) || strings.Contains(strings.Join(op.Operands, "")+op.Options["repo"], guard.Unknown) {
		return g.unclear(g.policy.Enabled && slices.Contains(g.policy.Events, gate.Event(event)))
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
