package model

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
)

const (
	maxMessages = 20
	// maxFilesRead bounds the files that a briefing opens, since each is
	// scanned for secrets and parsed.
	maxFilesRead = 40
)

// briefing returns what a model is told first: the project's context, and about
// budget bytes of commit messages and ranked hunks. It depends on nothing but
// the change, so every conversation about that change begins alike.
func briefing(ctx context.Context, change *evidence.Change, budget int, seen *shown) (string, error) {
	messages, err := change.Messages(ctx, maxMessages)
	if err != nil {
		return "", err
	}
	files, err := ranked(ctx, change)
	if err != nil {
		return "", err
	}
	history := quoted("COMMIT MESSAGES, newest first", clip(strings.Join(messages, "\n"), budget/8))
	picks, err := pickPassages(ctx, change, files[:min(len(files), maxFilesRead)], budget*7/8-len(history))
	if err != nil {
		return "", err
	}

	var out strings.Builder
	out.WriteString(quoted("ABOUT THE PROJECT", change.Context()) + history)
	out.WriteString(fileList(files, picks, max(budget/8, 500), seen))
	for _, f := range files {
		if p := picks[f.Path]; p != nil && len(p.taken()) > 0 {
			out.WriteString("\n" + seen.diff(f.Path, p.taken()))
		}
	}
	return out.String() + "\nEND OF THE CHANGE\n\n", nil
}

// quoted marks every line, so that the text cannot pose as another section.
func quoted(title, text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return title + "\n> " + strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ").Replace(text) + "\n\n"
}

// fileList names the changed files, and says what of each is not shown.
func fileList(files []rankedFile, picks map[string]*pick, budget int, seen *shown) string {
	var out strings.Builder
	out.WriteString("CHANGED FILES, riskiest first\n")
	for i, f := range files {
		if out.Len() > budget {
			fmt.Fprintf(&out, "and %d more, which read_diff lists\n", len(files)-i)
			break
		}
		out.WriteString(describeFile(f.File, seen))
		switch p := picks[f.Path]; {
		case seen.textless[f.Path]:
		case p == nil || len(p.taken()) == 0:
			out.WriteString(" (not shown)")
		case !p.whole():
			out.WriteString(" (partly shown)")
		}
		out.WriteString("\n")
	}
	return out.String()
}

func describeFile(f evidence.File, seen *shown) string {
	text := quote(f.Path) + " " + f.Status()
	if seen.textless[f.Path] = f.Added+f.Deleted == 0; !seen.textless[f.Path] {
		text += fmt.Sprintf(" +%d -%d", f.Added, f.Deleted)
	}
	if f.Note() != "" {
		text += ", " + f.Note()
	}
	return text
}

// A pick is the choice of what to show of one file.
type pick struct {
	passages []passage
	// order holds the indexes of the passages, riskiest first.
	order []int
	// rows says how much of each passage is shown.
	rows []int
}

// take spends up to budget bytes on the riskiest lines not yet taken, and
// returns what it spent.
func (p *pick) take(budget int) int {
	spent := 0
	for _, i := range p.order {
		rest := p.passages[i][p.rows[i]:]
		part := rest.within(budget - spent)
		p.rows[i], spent = p.rows[i]+len(part), spent+part.size()
		if len(part) < len(rest) {
			break
		}
	}
	return spent
}

func (p *pick) taken() []passage {
	var taken []passage
	for i, passage := range p.passages {
		if p.rows[i] > 0 {
			taken = append(taken, passage[:p.rows[i]])
		}
	}
	return taken
}

func (p *pick) whole() bool {
	for i, passage := range p.passages {
		if p.rows[i] < len(passage) {
			return false
		}
	}
	return true
}

// pickPassages gives each file in turn up to a third of the budget, and then
// what is left to the riskiest.
func pickPassages(ctx context.Context, change *evidence.Change, files []rankedFile, budget int) (map[string]*pick, error) {
	const tooLittle = 200 // for a file's share to say anything
	picks, share := map[string]*pick{}, budget/3
	for i, f := range files {
		if i > 0 && budget < tooLittle {
			break
		}
		d, err := change.Diff(ctx, f.Path)
		if err != nil {
			return nil, err
		}
		passages := passagesOf(d)
		picks[f.Path] = &pick{passages: passages, order: f.order(passages), rows: make([]int, len(passages))}
		budget -= picks[f.Path].take(min(budget, share))
	}
	for _, f := range files {
		if p := picks[f.Path]; p != nil {
			budget -= p.take(budget)
		}
	}
	return picks, nil
}
