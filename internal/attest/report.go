package attest

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// A Report is the verdict on a range.
type Report struct {
	Verified  bool   `json:"verified"`
	Base      string `json:"base"`
	MergeBase string `json:"mergeBase"`
	Head      string `json:"head"`
	// Files holds every edit, in path order, but the ignored, which are counted.
	Files   []File   `json:"files"`
	Ignored int      `json:"ignored"`
	Notes   []string `json:"notes"`
	// Fix holds the commands that mend a failure. The caller sets it.
	Fix []string `json:"fix"`
}

// Status is the verdict on one file.
type Status string

// The statuses. The first two pass, and a skip does where skips are allowed.
const (
	Attested   Status = "attested"
	Exempted   Status = "exempt"
	SkipOnly   Status = "skipped"
	Rejected   Status = "rejected"   // its chain has a link that does not count
	Unattested Status = "unattested" // it has no chain
	Undecided  Status = "undecided"  // it has none, and only a grammar could exempt it
)

// A File is the verdict on one edit.
type File struct {
	Path   string `json:"path"`
	Status Status `json:"status"`
	// Covered is set if the file does not fail the range.
	Covered bool   `json:"covered"`
	Reason  string `json:"reason,omitempty"`
	// By lists the statements of its chain, in order.
	By []Voucher `json:"by,omitempty"`
}

// A Voucher is a valid statement, with whose it is.
type Voucher struct {
	Signer   string     `json:"signer"`
	Key      string     `json:"key"`
	Outcome  Outcome    `json:"outcome"`
	Level    gate.Level `json:"level,omitempty"`
	Examiner string     `json:"examiner,omitempty"`
	Reason   string     `json:"reason,omitempty"`
	Time     time.Time  `json:"time"`

	published bool
}

func newReport(r Range, scope *gate.Scope, files []File, allowSkips bool) *Report {
	report := &Report{
		Verified: true, Base: r.Base, MergeBase: r.From, Head: r.Head, Ignored: scope.Ignored,
		Files: append([]File{}, files...), Notes: []string{}, Fix: []string{},
	}
	for _, out := range scope.LeftOut {
		report.Files = append(report.Files, File{Path: out.Path, Status: Exempted, Reason: out.Detail})
	}
	slices.SortFunc(report.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	for i := range report.Files {
		f := &report.Files[i]
		f.Covered = f.Status == Attested || f.Status == Exempted || f.Status == SkipOnly && allowSkips
		report.Verified = report.Verified && f.Covered
	}
	return report
}

// Fix returns the commands that cover a branch's edits since base, and publish
// that to a remote.
func Fix(base, remote string) []string {
	return []string{"git sphinx check --base " + safe.Shell(base), "git sphinx attest --push " + shown(remote)}
}

// Unpublished reports whether the verdict rests on a statement that no remote was
// seen to have.
func (r *Report) Unpublished() bool {
	return slices.ContainsFunc(r.Files, func(f File) bool {
		return slices.ContainsFunc(f.By, func(v Voucher) bool { return !v.published })
	})
}

// Uncovered returns the files that fail the range.
func (r *Report) Uncovered() []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return f.Covered })
}

// Notable returns the files that fail the range, and the skipped.
func (r *Report) Notable() []File {
	return slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return f.Covered && f.Status != SkipOnly })
}

// Summary counts the files by status, as in "3 attested, 1 exempt".
func (r *Report) Summary() string {
	counts := map[Status]int{"ignored": r.Ignored}
	for _, f := range r.Files {
		counts[f.Status]++
	}
	var parts []string
	for _, status := range []Status{Unattested, Rejected, Undecided, SkipOnly, Attested, Exempted, "ignored"} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no edits")
}

// Signers names those whose statements of an outcome the file rests on.
func (f File) Signers(outcome Outcome) []string {
	var names []string
	for _, v := range f.By {
		if v.Outcome == outcome {
			names = append(names, v.Signer)
		}
	}
	return distinct(names)
}

// Print writes a line for each file, then the notes, safely for a terminal.
func (r *Report) Print(w io.Writer, files []File) {
	for _, f := range files {
		status, detail := string(f.Status), f.Reason
		switch f.Status {
		case Attested:
			detail = "by " + strings.Join(f.Signers(Passed), ", ")
		case SkipOnly:
			status, detail = "SKIPPED", fmt.Sprintf("nobody passed its check; %s gave the reason %q", strings.Join(f.Signers(Skipped), ", "), f.Reason)
		}
		fmt.Fprintf(w, "  %-10s  %s: %s\n", status, safe.Line(f.Path), safe.Line(detail))
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, "note: "+safe.Line(note))
	}
}
