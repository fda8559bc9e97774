//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/receipts"
)

// scaleTable has the usual change in a small repository, a large one, and one
// with a long history of passes.
func (l *lab) scaleTable(rounds int) string {
	type setting struct {
		name                    string
		files, receipts         int
		bare, receipt, question *trial
	}
	settings := []*setting{{name: "3 files"}, {name: "100,000 files", files: 100_000}, {name: "10,000 receipts", receipts: 10_000}}
	var trials []*trial
	for _, s := range settings {
		progress("making a repository of " + s.name)
		r := l.newProject("main")
		r.addFiles(s.files)
		op := r.pushOf(usualChange)
		passSphinx(op)
		op.addReceipts(s.receipts)
		bare, asking := *op, *op
		bare.args = []string{"push", "-q", "--no-verify"}
		// The receipt is for main alone, so the same commit is asked about for master.
		asking.args = []string{"push", "-q", "origin", "HEAD:master"}
		op.git("-C", op.remote, "branch", "master", "main")
		must(os.RemoveAll(filepath.Join(op.dir, ".git", "sphinx", "checks")))
		s.bare, s.receipt, s.question = bare.whole(), op.whole(), asking.firstQuestion()
		trials = append(trials, s.bare, s.receipt, s.question)
	}
	interleave(rounds, trials...)

	t := newTable("The same push, among", "No hook", "A valid receipt adds", "× small", "First question", "× small", "Target")
	for i, s := range settings {
		small, target := settings[0], ""
		receipt, question := s.receipt.adds(s.bare)/small.receipt.adds(small.bare), s.question.median()/small.question.median()
		if i > 0 {
			target = verdict("≤ 1.5×", max(receipt, question) <= 1.5)
		}
		t.row(s.name, s.bare.String(), fmt.Sprintf("%.1f", s.receipt.adds(s.bare)), fmt.Sprintf("%.2f", receipt),
			s.question.String(), fmt.Sprintf("%.2f", question), target)
	}
	return t.String()
}

// addFiles commits files, a hundred to a folder. They are in the index and not in
// the working tree, which no push reads.
func (r *repo) addFiles(n int) {
	if n == 0 {
		return
	}
	var stream strings.Builder
	stream.WriteString("commit refs/heads/main\ncommitter Dev <dev@example.com> 1700000000 +0000\ndata 4\nFill\n")
	for i := range n {
		content := fmt.Sprintf("limit = %d\n", i)
		fmt.Fprintf(&stream, "M 100644 inline lib/%d/%d/m%d.py\ndata %d\n%s\n", i/10_000, i/100%100, i, len(content), content)
	}
	cmd := r.command("git", "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	output(cmd)
	r.git("read-tree", "HEAD")
}

// addReceipts saves live copies of the one receipt, each for other edits.
func (r *repo) addReceipts(n int) {
	store, ctx := receipts.Open(filepath.Join(r.dir, ".git")), context.Background()
	var model *receipts.Receipt
	must(store.View(ctx, func(tx *receipts.Tx) error {
		model = tx.Receipts()[0]
		return nil
	}))
	const batch = 200
	for first := 0; first < n; first += batch {
		must(store.Update(ctx, func(tx *receipts.Tx) error {
			for i := first; i < min(first+batch, n); i++ {
				other := *model
				other.ID, other.Edits = fmt.Sprintf("%0*x", len(model.ID), i), slices.Clone(model.Edits)
				for e := range other.Edits {
					other.Edits[e].Old.Blob = fmt.Sprintf("%040x", i+1)
				}
				must(tx.PutReceipt(&other))
			}
			return nil
		}))
	}
}

// largeTable has each large change, and a tenth of it.
func (l *lab) largeTable(rounds int) string {
	cases := []struct {
		name  string
		size  int
		write func(r *repo, size int, comparison string)
	}{
		{"10,000 files", 10_000, writeManyFiles},
		{"one file of 200 MB", 200e6, writeLargeFile},
		{"one line of 5 MB", 5e6, writeLongLine},
	}
	var trials []*trial
	for _, c := range cases {
		progress("making a change of " + c.name)
		for _, size := range []int{c.size, c.size / 10} {
			r := l.newRepo("main")
			c.write(r, size, ">")
			op := r.pushOf(func(r *repo) { c.write(r, size, ">=") })
			installSphinx(op)
			trials = append(trials, op.firstQuestion())
		}
	}
	interleave(rounds, trials...)

	t := newTable(fmt.Sprintf("Change (%d runs)", rounds), "First question", "Memory", "A tenth of it", "× a tenth", "Target")
	for i, c := range cases {
		whole, tenth := trials[2*i], trials[2*i+1]
		growth := whole.median() / tenth.median()
		t.row(c.name, whole.String(), fmt.Sprintf("%d MB", whole.peak/1e6), tenth.String(), fmt.Sprintf("%.1f", growth),
			verdict("≤ 3 s, ≤ 200 MB, ≤ 12×", whole.median() <= 3000 && whole.peak <= 200e6 && growth <= 12))
	}
	return t.String()
}

// writeManyFiles writes files of some 35 lines, no two alike.
func writeManyFiles(r *repo, n int, comparison string) {
	kinds := sources()
	for i := range n {
		s := kinds[i%len(kinds)]
		r.write(fmt.Sprintf("src/%d/m%d%s", i/100, i, filepath.Ext(s.path)), s.text(i+2, 3, comparison))
	}
}

func writeLargeFile(r *repo, size int, comparison string) {
	row := "INSERT INTO readings VALUES (17, 'north', 21.5);\n"
	r.write("dump.sql", "DELETE FROM readings WHERE age "+comparison+" 30;\n"+strings.Repeat(row, size/len(row)))
}

// writeLongLine writes what a minifier would, with the difference half-way.
func writeLongLine(r *repo, size int, comparison string) {
	var line strings.Builder
	for i := 0; line.Len() < size; i++ {
		fmt.Fprintf(&line, "function f%d(a,b){return a>b+%d?a:b}", i, i)
	}
	text := line.String()
	r.write("bundle.js", text[:size/2]+strings.Replace(text[size/2:], ">", comparison, 1)+"\n")
}
