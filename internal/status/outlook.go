package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// Meets says what an operation would meet.
type Meets string

// What an operation can meet.
const (
	Nothing    Meets = "nothing"     // it has no change
	NotCovered Meets = "not-covered" // policy does not apply
	Unasked    Meets = "unasked"     // its scope is empty
	Passed     Meets = "passed"
	Held       Meets = "held"
	Skipped    Meets = "skipped"
	NeedsCheck Meets = "needs-check"
	Unchecked  Meets = "unchecked" // it would go on, paused or on demand
	Fails      Meets = "error"
)

// An Outlook is what the next push, or the next commit, would meet.
type Outlook struct {
	Meets Meets `json:"meets"`
	// Why is the same in words.
	Why         string `json:"why"`
	Destination string `json:"destination,omitempty"`
	ID          string `json:"id,omitempty"`
	// Questions is the most that the check starts with.
	Questions int            `json:"questions,omitempty"`
	Files     []File         `json:"files,omitempty"`
	LeftOut   []gate.LeftOut `json:"leftOut,omitempty"`
	Ignored   int            `json:"ignored,omitempty"`
	// Notes say more, such as why the last receipt no longer applies.
	Notes []string `json:"notes,omitempty"`

	omissions string
}

// A File is a changed file. Its counts are null if it is binary or too large.
type File struct {
	Path    string `json:"path"`
	Status  string `json:"status"`
	Added   *int   `json:"added"`
	Deleted *int   `json:"deleted"`
}

// Files returns files in the form that commands print.
func Files(files []gate.File) []File {
	out := make([]File, len(files))
	for i, f := range files {
		if out[i] = (File{Path: f.Edit.Path, Status: f.Edit.Status()}); f.Counted() {
			out[i].Added, out[i].Deleted = &f.Added, &f.Deleted
		}
	}
	return out
}

type forecaster struct {
	gate     *gate.Gate
	report   *Report
	receipts []*receipts.Receipt
}

func failed(err error) Outlook {
	o := Outlook{Meets: Fails, Why: "would fail: " + err.Error()}
	if advice := hint.Of(err); advice != "" {
		o.Notes = strings.Split(advice, "\n")
	}
	return o
}

func (f forecaster) push(ctx context.Context) Outlook {
	target, update, err := f.gate.NextPush(ctx)
	if errors.Is(err, gate.ErrNoBranch) || errors.Is(err, gate.ErrNoRemote) {
		return Outlook{Meets: Nothing, Why: err.Error()}
	} else if err != nil {
		return failed(err)
	}
	snapshots, err := f.gate.CapturePush(ctx, target.Remote, target.URL, []gitx.Update{update})
	remote := gitx.WithoutCredentials(target.Remote)
	o := Outlook{Meets: Nothing, Why: "nothing to push"}
	switch {
	case err != nil:
		o = failed(err)
	case len(snapshots) > 0:
		o = f.outlook(ctx, snapshots[0])
	case !f.report.Policy.Covers(gate.PrePush, remote, target.Ref):
		o = f.notCovered(gate.PrePush, remote, target.Ref)
	}
	o.Destination = (&gate.Snapshot{Remote: remote, Ref: target.Ref}).Destination()
	return o
}

func (f forecaster) commit(ctx context.Context) Outlook {
	snapshot, err := f.gate.CaptureCommit(ctx)
	switch {
	case err != nil:
		return failed(err)
	case snapshot != nil:
		return f.outlook(ctx, snapshot)
	case !f.report.Policy.Covers(gate.PreCommit, "", f.report.Branch):
		return f.notCovered(gate.PreCommit, "", f.report.Branch)
	}
	return Outlook{Meets: Nothing, Why: "nothing is staged"}
}

func (f forecaster) notCovered(event gate.Event, remote, ref string) Outlook {
	policy := f.report.Policy
	anyRemote := policy
	anyRemote.Remotes = []string{"*"}
	why := "the policy covers only " + strings.Join(policy.Branches, ", ")
	switch {
	case !policy.Enabled:
		why = "the policy is not enabled"
	case !slices.Contains(policy.Events, event):
		why = "the policy covers no " + strings.TrimPrefix(string(event), "pre-")
	case ref == "":
		why = "HEAD is detached"
	case anyRemote.Covers(event, remote, ref):
		why = "the policy covers only the remotes " + strings.Join(policy.Remotes, ", ")
	}
	return Outlook{Meets: NotCovered, Why: "not checked, since " + why}
}

func (f forecaster) outlook(ctx context.Context, s *gate.Snapshot) Outlook {
	standing, err := f.gate.Standing(ctx, s)
	switch {
	case err != nil:
		return failed(err)
	case standing.Held():
		return Outlook{ID: s.ID, Meets: Held, Why: "passed, but held until you say to go on"}
	case standing.Skip != nil:
		return Outlook{ID: s.ID, Meets: Skipped, Why: "goes on unchecked, skipped: " + standing.Skip.Reason}
	case standing.Receipt != nil && standing.Receipt.Outcome == receipts.Passed:
		return Outlook{ID: s.ID, Meets: Passed, Why: "passed; the receipt expires " + say.When(standing.Receipt.ExpiresAt, f.gate.Store.Now())}
	}
	scope, err := f.gate.Scope(ctx, s)
	if err != nil {
		return failed(err)
	}
	o := Outlook{
		ID: s.ID, Meets: Unasked, Why: "goes on, with nothing to ask about",
		LeftOut: scope.LeftOut, Ignored: scope.Ignored, Notes: scope.Notes, omissions: scope.Omissions(),
	}
	if scope.Fork != "" && s.Base == "" {
		o.Notes = append(o.Notes, fmt.Sprintf("the trunk's work, up to %.12s, is left out", scope.Fork))
	}
	if len(scope.Files) == 0 || standing.Receipt != nil {
		return o
	}
	o.Meets, o.Questions, o.Files = NeedsCheck, scope.Questions(), Files(scope.Files)
	o.Why = fmt.Sprintf("needs a check (%s; %s)", say.Size(scope), questions(o.Questions))
	switch mode := s.Rules().Policy.Mode; {
	case f.report.Paused != nil:
		o.Meets, o.Why = Unchecked, "goes on unchecked, since the gate is paused"
	case mode == gate.OnDemand:
		o.Meets, o.Why = Unchecked, "goes on unchecked, in on-demand mode"
	case mode == gate.Advisory:
		o.Why += ", but is not refused without one"
	}
	o.Notes = append(o.Notes, f.staleReceipt(s)...)
	return o
}

func questions(most int) string {
	if most == 1 {
		return "1 question"
	}
	return "up to " + say.Count(most, "question")
}

// staleReceipt explains the newest pass for the same branch that has not landed.
func (f forecaster) staleReceipt(s *gate.Snapshot) []string {
	for _, r := range f.receipts {
		if r.Event != string(s.Event) || r.Ref != s.Ref || r.Remote != s.Remote || r.Outcome != receipts.Passed {
			continue
		}
		if r.Base != s.Base && r.Head != s.Head {
			break
		}
		return []string{fmt.Sprintf("receipt %.12s is stale: %s", r.ID, f.gate.WhyNot(r, s))}
	}
	return nil
}
