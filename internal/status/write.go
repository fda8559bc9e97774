package status

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/receipts"
)

const (
	indent     = "    "
	filesShown = 12
)

// Write prints the report in the manner of "git status".
func (r *Report) Write(w io.Writer) {
	if r.Branch == "" {
		line(w, "HEAD is detached")
	} else {
		line(w, "On branch %s", strings.TrimPrefix(r.Branch, "refs/heads/"))
	}
	line(w, "Policy: %s, %s level, %s mode; examiner: %s", cmp.Or(r.PolicyFile, "the defaults"), r.Policy.Level, r.Policy.Mode, r.Examiner)
	if !r.Installed {
		line(w, `The hooks are not installed, so git checks nothing (use "git sphinx install")`)
	}
	if r.Paused != nil {
		line(w, `The gate is paused%s (use "git sphinx resume")`, pauseEnd(r.Paused))
	}
	line(w, "")
	r.Push.write(w, "push", `use "git sphinx check" to take it now`)
	r.Commit.write(w, "commit", `use "git sphinx check --staged" to take it now`)

	if len(r.Pending) > 0 {
		fmt.Fprintln(w, "\nOpen checks:\n  (use \"git sphinx check --id ID\" to resume one)")
		WritePending(w, indent, r.Pending)
	}
	if len(r.Receipts) > 0 {
		fmt.Fprintln(w, "\nReceipts:")
		WriteReceipts(w, indent, r.Receipts)
	}
	if len(r.Log) > 0 {
		fmt.Fprintln(w, "\nUnchecked lately:")
		writeLog(w, r.Log)
	}
	if len(r.Unsent) > 0 {
		fmt.Fprintln(w, "\nAttestations:")
		for _, text := range r.Unsent {
			line(w, indent+"%s", text)
		}
	}
	if r.FirstTry.Checks > 0 {
		fmt.Fprintf(w, "\nPassed on the first try: %d of %s (%d%%)\n", r.FirstTry.Clean, say.Count(r.FirstTry.Checks, "check"), 100*r.FirstTry.Clean/r.FirstTry.Checks)
	}
}

func line(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, safe.Line(fmt.Sprintf(format, args...)))
}

func pauseEnd(p *receipts.Pause) string {
	if p.Until.IsZero() {
		return ""
	}
	return ", and resumes " + say.When(p.Until, time.Now())
}

func (o Outlook) write(w io.Writer, operation, advice string) {
	if o.Destination != "" {
		operation += " to " + o.Destination
	}
	line(w, "Next %s: %s", operation, o.Why)
	if o.Meets == NeedsCheck || o.Meets == Held {
		line(w, "  (%s)", advice)
	}
	table(w, indent, o.Files[:min(len(o.Files), filesShown)], func(f File) []string {
		if f.Added == nil {
			return []string{f.Status + ":", f.Path, "binary or large"}
		}
		return []string{f.Status + ":", f.Path, fmt.Sprintf("+%d -%d", *f.Added, *f.Deleted)}
	})
	if more := len(o.Files) - filesShown; more > 0 {
		line(w, indent+"and %d more", more)
	}
	if o.omissions != "" {
		line(w, "  Left out: %s", o.omissions)
	}
	if len(o.LeftOut) <= filesShown {
		table(w, indent, o.LeftOut, func(out gate.LeftOut) []string { return []string{cmp.Or(out.Detail, string(out.Why)) + ":", out.Path} })
	}
	for _, note := range o.Notes {
		line(w, "  Note: %s", note)
	}
	if len(o.Files) > 0 || o.omissions != "" {
		line(w, "")
	}
}

// table prints a row for each item, in columns.
func table[T any](w io.Writer, indent string, items []T, row func(T) []string) {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, item := range items {
		cells := row(item)
		for i := range cells {
			cells[i] = safe.Line(cells[i])
		}
		fmt.Fprintln(columns, indent+strings.TrimRight(strings.Join(cells, "\t"), "\t"))
	}
	_ = columns.Flush() // a reader that has gone is no fault
}

// WritePending prints a line for each check.
func WritePending(w io.Writer, indent string, pending []Check) {
	table(w, indent, pending, func(c Check) []string {
		state := string(c.Status)
		if c.Held {
			state = "held"
		}
		return []string{fmt.Sprintf("%.12s", c.ID), state, c.summary, c.Page}
	})
}

// WriteReceipts prints a line for each receipt.
func WriteReceipts(w io.Writer, indent string, all []Receipt) {
	now := time.Now()
	table(w, indent, all, func(r Receipt) []string {
		expiry := "expires "
		if !r.ExpiresAt.After(now) {
			expiry = "expired "
		}
		what := describe(r.Event, r.Remote, r.Ref)
		if r.Outcome == receipts.Passed && r.Misses > 0 {
			what += ", after " + say.Count(r.Misses, "miss")
		}
		return []string{fmt.Sprintf("%.12s", r.ID), string(r.Outcome), what, say.When(r.PassedAt, now), expiry + say.When(r.ExpiresAt, now)}
	})
}

func describe(event, remote, ref string) string {
	if event == string(gate.PrePush) && remote == "" {
		return "push to " + strings.TrimPrefix(ref, "refs/heads/")
	}
	return (&gate.Snapshot{Event: gate.Event(event), Remote: remote, Ref: ref}).Describe()
}

func writeLog(w io.Writer, log []receipts.Entry) {
	table(w, indent, log, func(e receipts.Entry) []string {
		what := e.Reason
		if e.Ref != "" {
			what = strings.TrimSuffix(describe(e.Event, "", e.Ref)+": "+e.Reason, ": ")
		}
		return []string{say.When(e.At, time.Now()), string(e.Action), what}
	})
}
