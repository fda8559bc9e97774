// Package review writes a range as Markdown for its reviewer. Every number is
// measured, and whatever comes from the repository stays text.
package review

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/attest"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
)

// These keep a page within the 65,536 characters of a comment on GitHub.
const (
	maxFiles     = 40
	maxNotes     = 5
	maxFunctions = 8
	maxExcerpts  = 3
	maxLines     = 30
	maxLineWidth = 160
)

// A Page is the review of one range.
type Page struct {
	// Report is the verdict on the range, unless Unverifiable says why it has none.
	Report       *attest.Report
	Unverifiable error

	subject attest.Range
	scope   *gate.Scope
	change  *evidence.Change
	ranking risk.Ranking
}

// New measures a range under its base's rules.
func New(ctx context.Context, g *gate.Gate, r attest.Range) (*Page, error) {
	rules, err := gate.RulesAt(ctx, g.Repo, r.Base)
	if err != nil {
		return nil, err
	}
	p, snapshot := &Page{subject: r}, g.Compare(rules, r.From, r.Head)
	if p.scope, err = g.Scope(ctx, snapshot); err != nil {
		return nil, err
	}
	p.change = evidence.New(g.Repo, snapshot, p.scope)
	// Only names and numbers come from the ranking, so it takes the quick door.
	p.ranking, err = risk.RankAll(ctx, p.change.Local())
	return p, err
}

// Write prints the page.
func (p *Page) Write(ctx context.Context, w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## Review of %.12s\n\nTo read: %s.", p.subject.Head, say.Size(p.scope))
	if omitted := p.scope.Omissions(); omitted != "" {
		fmt.Fprintf(&out, " Left out: %s.", omitted)
	}
	out.WriteString("\n")
	p.writeAttestations(&out)
	if err := p.writeFunctions(ctx, &out); err != nil {
		return err
	}
	if questions := p.questions(); len(questions) > 0 {
		out.WriteString("\n### Questions worth asking\n\n- " + strings.Join(questions, "\n- ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (p *Page) writeAttestations(out *strings.Builder) {
	out.WriteString("\n### Attestations\n\n")
	if p.Unverifiable != nil {
		out.WriteString("**Not verified.**\n\n" + block("text", p.Unverifiable.Error()+"\n"+hint.Of(p.Unverifiable)))
		return
	}
	verdict := "Verified"
	if !p.Report.Verified {
		verdict = "Not verified"
	}
	fmt.Fprintf(out, "**%s**: %s.\n", verdict, p.Report.Summary())
	files := p.Report.Notable()
	if slices.ContainsFunc(files, func(f attest.File) bool { return f.Status == attest.SkipOnly }) {
		out.WriteString("\n> [!WARNING]\n> A check was **SKIPPED**: nobody has answered for the files marked so.\n")
	}
	for _, f := range p.Report.Files {
		if f.Status == attest.Attested {
			files = append(files, f)
		}
	}
	for i, f := range files[:min(len(files), maxFiles)] {
		if i == 0 {
			out.WriteString(header("File", "Status", "By", "Detail"))
		}
		out.WriteString(fileRow(f))
	}
	if len(files) > maxFiles {
		fmt.Fprintf(out, "\nAnd %s, which `git sphinx verify` lists.\n", say.Count(len(files)-maxFiles, "more file"))
	}
	if notes := p.Report.Notes; len(notes) > 0 {
		out.WriteString("\n" + block("text", strings.Join(notes[:min(len(notes), maxNotes)], "\n")))
	}
	if !p.Report.Verified {
		out.WriteString("\nA listed signer can cover the rest, on the branch:\n\n" + block("sh", strings.Join(p.Report.Fix, "\n")))
	}
	out.WriteString("\nAn attestation shows that a key's holder recorded a pass for these edits. It does not show unaided understanding.\n")
}

func fileRow(f attest.File) string {
	switch f.Status {
	case attest.SkipOnly:
		return row(span(f.Path), "**SKIPPED**", spans(f.Signers(attest.Skipped)), span(f.Reason))
	case attest.Attested:
		var details []string
		for _, v := range f.By {
			if detail := fmt.Sprintf("%s level, %s examiner", v.Level, v.Examiner); v.Outcome == attest.Passed && !slices.Contains(details, detail) {
				details = append(details, detail)
			}
		}
		return row(span(f.Path), string(f.Status), spans(f.Signers(attest.Passed)), strings.Join(details, "; "))
	}
	return row(span(f.Path), "**"+string(f.Status)+"**", "", span(f.Reason))
}

func (p *Page) riskiest() []risk.Function {
	return p.ranking.Functions[:min(len(p.ranking.Functions), maxFunctions)]
}

func (p *Page) writeFunctions(ctx context.Context, out *strings.Builder) error {
	functions := p.riskiest()
	if len(functions) == 0 && p.ranking.Unmeasured == 0 {
		return nil
	}
	out.WriteString("\n### Riskiest functions\n")
	for i, fn := range functions {
		if i == 0 {
			out.WriteString(header("Function", "Where", "Complexity, before → after", "Nesting", "Why"))
		}
		out.WriteString(row(span(fn.Name), place(fn),
			beforeAndAfter(fn, func(s *code.Score) int { return s.Cognitive }),
			beforeAndAfter(fn, func(s *code.Score) int { return s.Nesting }), strings.Join(fn.Reasons, ", ")))
	}
	if more := len(p.ranking.Functions) - len(functions); more > 0 {
		fmt.Fprintf(out, "\nAnd %s, which `git sphinx risk` lists.\n", say.Count(more, "more function"))
	}
	if n := p.ranking.Unmeasured; n > 0 {
		fmt.Fprintf(out, "\nNot measured: %s that this build could not parse.\n", say.Count(n, "source file"))
	}
	for _, fn := range functions[:min(len(functions), maxExcerpts)] {
		d, err := p.change.Diff(ctx, fn.Path)
		if err != nil {
			return err
		}
		if lines := excerpt(d, fn); lines != "" {
			fmt.Fprintf(out, "\n%s in %s:\n\n%s", span(fn.Name), span(fn.Path), block("diff", lines))
		}
	}
	return nil
}

func place(fn risk.Function) string { return span(fn.Path + ":" + strconv.Itoa(fn.Line)) }

func beforeAndAfter(fn risk.Function, measure func(*code.Score) int) string {
	words := []string{"new", "deleted"}
	for i, score := range []*code.Score{fn.Before, fn.After} {
		if score != nil {
			words[i] = strconv.Itoa(measure(score))
		}
	}
	return strings.Join(words, " → ")
}

// excerpt returns the part of a diff that lies in a function.
func excerpt(d *evidence.Diff, fn risk.Function) string {
	var lines []string
	for _, h := range d.Hunks(3) {
		// A line that the function's side lacks counts as at the one before it.
		at, absent := h.NewStart-1, diff.Deleted
		if fn.After == nil {
			at, absent = h.OldStart-1, diff.Added
		}
		gap := len(lines) > 0
		for _, line := range h.Lines {
			if line.Op != absent {
				at++
			}
			if at > fn.EndLine || at < fn.Line && (line.Op != absent || at < fn.Line-1) {
				continue
			}
			if gap {
				lines, gap = append(lines, " …"), false
			}
			lines = append(lines, fmt.Sprintf("%c%.*s", line.Op, maxLineWidth, safe.Text(strings.TrimRight(line.Text, "\r\n"))))
		}
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], " … and "+say.Count(len(lines)-maxLines, "more line"))
	}
	return strings.Join(lines, "\n")
}
