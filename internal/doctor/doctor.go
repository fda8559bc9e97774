// Package doctor examines a repository's installation of git sphinx. It uses
// no network and changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/agents"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// Status grades a finding.
type Status string

// Only a fault means that the gate will not do its job.
const (
	OK    Status = "ok"
	Note  Status = "note"
	Fault Status = "fault"
)

// A Finding is the result of one examination. Every fault has a remedy.
type Finding struct {
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

// A Report holds the findings in the order in which they are shown.
type Report struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"checks"`
}

type examination struct {
	Report
	repo     *gitx.Repo
	settings *settings.Settings
	policy   gate.Policy
}

// Examine looks at everything, whatever it finds on the way.
func Examine(ctx context.Context, repo *gitx.Repo, s *settings.Settings) Report {
	e := &examination{Report: Report{OK: true}, repo: repo, settings: s, policy: gate.DefaultPolicy()}
	rules, unreadable := gate.LoadRules(repo.Root)
	if unreadable == nil {
		e.policy = rules.Policy
	}
	e.hook(ctx, gate.PrePush)
	e.hook(ctx, gate.PreCommit)
	if unreadable != nil {
		e.fail("policy", unreadable, "correct that file")
	} else {
		e.rules(ctx, rules)
	}
	e.examiner(ctx)
	e.ownSettings()
	e.state(ctx)
	e.agents()
	e.extras(ctx)
	return e.Report
}

func (e *examination) add(name string, status Status, message, remedy string) {
	e.Findings = append(e.Findings, Finding{name, status, message, remedy})
	e.OK = e.OK && status != Fault
}

// fail records err as a fault, with its own hint or else the fallback.
func (e *examination) fail(name string, err error, fallback string) {
	if advice := hint.Of(err); advice != "" {
		fallback = advice
	}
	e.add(name, Fault, err.Error(), fallback)
}

func (e *examination) hook(ctx context.Context, event gate.Event) {
	name := string(event)
	if !slices.Contains(e.policy.Events, event) {
		// It is not fired: a manager may stash the working tree around a commit hook.
		if hooks.Installed(ctx, e.repo, name) {
			e.add(name, OK, "installed; the policy does not use it", "")
		} else {
			e.add(name, Note, "not installed; the policy does not use it", "")
		}
		return
	}
	if hook, err := hooks.Prove(ctx, e.repo, name); err != nil {
		e.fail(name, err, "run 'git sphinx install'")
	} else {
		e.add(name, OK, "git fired it, through "+hook.Where, "")
	}
}

func (e *examination) rules(ctx context.Context, rules *gate.Rules) {
	source := "the default"
	if rules.PolicyFile != "" {
		source = rules.PolicyFile
	}
	status := OK
	if !e.policy.Enabled || e.policy.Mode != gate.Block {
		status = Note
	}
	e.add("policy", status, source+" "+Describe(e.policy), "")
	if e.policy.GitHub {
		e.add("policy", Note, `the "github" key has no effect`, "to check pull requests, run 'git sphinx verify' in CI")
	}
	switch covered, message, err := Coverage(ctx, e.repo, e.policy); {
	case err != nil:
		e.fail("branch", err, "check the branch's remote with 'git remote -v'")
	case covered:
		e.add("branch", OK, message, "")
	default:
		e.add("branch", Note, message, `to cover more, edit "branches" in `+gate.PolicyFile)
	}
}

func (e *examination) state(ctx context.Context) {
	store := receipts.Open(e.repo.CommonDir)
	var faults []error
	var pause *receipts.Pause
	err := store.View(ctx, func(tx *receipts.Tx) error {
		faults = tx.Faults()
		pause, _ = tx.Pause() // if it cannot be read, it is among the faults
		return nil
	})
	for _, fault := range faults {
		if damage, ok := errors.AsType[*receipts.DamageError](fault); ok {
			e.add("state", Fault, fault.Error(), "it counts as no pass; delete it with: rm "+safe.Shell(damage.Path))
		} else {
			e.fail("state", fault, "upgrade git sphinx")
		}
	}
	if err == nil {
		err = writable(store.Dir(), e.repo.CommonDir)
	}
	if err != nil {
		e.fail("state", err, "make "+safe.Shell(store.Dir())+" a folder that you can read and write")
	} else if len(faults) == 0 {
		e.add("state", OK, "every record can be read, and new ones saved", "")
	}
	if pause != nil {
		e.add("state", Note, "the gate is paused", "run 'git sphinx resume'")
	}
}

// writable tries to make a file in dir or, if that is not there yet, in parent.
func writable(dir, parent string) error {
	if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
		dir = parent
	}
	file, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return fmt.Errorf("a pass could not be saved: %w", err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (e *examination) agents() {
	installed := agents.Installed(e.repo.Root)
	for _, name := range installed {
		if err := agents.Check(e.repo.Root, name, agents.Options{Ceilings: e.policy.Ceilings != gate.Ceilings{}}); err != nil {
			e.fail(name, err, "run 'git sphinx install --agents "+name+"'")
		} else {
			e.add(name, OK, "its hooks, MCP entry and instructions are in place", "")
		}
	}
	if _, err := exec.LookPath("git-sphinx"); err != nil && len(installed) > 0 {
		e.add("agents", Fault, "their settings run 'git sphinx', but git-sphinx is not on PATH", "add its folder to PATH")
	}
	if len(installed) > 0 {
		return
	}
	if seen := strings.Join(agents.Detect(e.repo.Root), ","); seen != "" {
		e.add("agents", Note, "found but not set up: "+seen, "run 'git sphinx install --agents "+seen+"'")
	}
}

func (e *examination) extras(ctx context.Context) {
	if !code.HasGrammars {
		e.add("grammars", Note, "this build has none, so it asks no built-in questions about behaviour and exempts fewer edits",
			"build again with a C compiler and CGO_ENABLED=1")
	}
	// Git turns `git sphinx --help` into a look-up in the manual.
	switch err := exec.CommandContext(ctx, "man", "-w", "git-sphinx").Run(); {
	case errors.Is(err, exec.ErrNotFound):
		e.add("manual", Note, "'git sphinx --help' needs the man program, which is missing", "use 'git sphinx help', or install man and run 'git sphinx docs --install-man'")
	case err != nil:
		e.add("manual", Note, "'git sphinx --help' finds no manual page", "run 'git sphinx docs --install-man'")
	}
}
