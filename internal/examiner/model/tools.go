package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/llm"
)

const (
	maxPage    = 12_000
	maxMatches = 200
)

func toolList() []llm.Tool {
	path, from := field("path", llm.String(300)), field("from", llm.Integer())
	return []llm.Tool{
		{Name: "read_diff", Description: `A changed file's diff, or with path "" the list of changed files. from is 1, or as the last page said.`, Parameters: llm.Object(path, from)},
		{Name: "read_file", Description: "Any file as the change leaves it, from a line number.", Parameters: llm.Object(path, from)},
		{Name: "list_files", Description: `The files below a folder; "" is the root.`, Parameters: llm.Object(path, from)},
		{Name: "search", Description: "The lines below a folder that hold an exact text.", Parameters: llm.Object(field("text", llm.String(200)), path, from)},
	}
}

// A toolbox runs a model's read-only tools. It reads through the evidence
// alone, so it inherits the pinning, the ignore rules and the redaction.
type toolbox struct {
	change *evidence.Change
	seen   *shown
	// left is how many more bytes the tools may return.
	left int
	// made holds the calls so far. A model that repeats one is going in circles.
	made     []string
	circling bool
	// report, if set, is told of each call.
	report func(activity string)
}

type arguments struct {
	Path, Text string
	From       json.Number
	// Models often name the text after other tools that they know.
	Query, Pattern string
}

// spent reports whether further calls are pointless.
func (t *toolbox) spent() bool { return t.full() || t.circling }

func (t *toolbox) full() bool { return t.left < 2*maxLine }

// run returns a call's output, or what was wrong with the call.
func (t *toolbox) run(ctx context.Context, call llm.Call) string {
	if t.full() {
		return "Not run: the tools have returned all that they may."
	}
	if slices.Contains(t.made, call.Name+call.Arguments) {
		t.circling = true
		return "Not run: you have this result already."
	}
	t.made = append(t.made, call.Name+call.Arguments)
	var args arguments
	if json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &args) != nil {
		return `Error: the arguments must be an object such as {"path": "src/a.py", "from": 1}.`
	}
	args.Path, args.Text = strings.TrimPrefix(args.Path, "./"), cmp.Or(args.Text, args.Query, args.Pattern)
	tool, ok := map[string]func(context.Context, arguments) (string, error){
		"read_diff": t.readDiff, "read_file": t.readFile, "list_files": t.listFiles, "search": t.search,
	}[call.Name]
	if !ok {
		return "Error: the tools are read_diff, read_file, list_files and search."
	}
	if t.report != nil {
		t.report(strings.Join(strings.Fields(call.Name+" "+args.Text+" "+args.Path), " "))
	}
	text, err := tool(ctx, args)
	switch { // git's own words could name this machine's paths
	case errors.Is(err, evidence.ErrNotFound):
		text = "Error: no such file."
	case errors.Is(err, evidence.ErrNotText):
		text = "Error: that file is binary or too large."
	case err != nil:
		text = "Error: that could not be read."
	}
	t.left -= len(text)
	return text
}

// page returns the items that fit in one result, and a line that says what follows.
func page[T any](t *toolbox, items []T, args arguments, size func(T) int) ([]T, string) {
	from, _ := args.From.Int64()
	start := int(min(max(from, 1)-1, int64(len(items))))
	if start == len(items) {
		return nil, fmt.Sprintf("(nothing here; there are %d in all)\n", len(items))
	}
	end := start + 1
	for room := min(t.left, maxPage) - size(items[start]); end < len(items) && size(items[end]) <= room; end++ {
		room -= size(items[end])
	}
	if end == len(items) {
		return items[start:], ""
	}
	return items[start:end], fmt.Sprintf("(%d more; call again with from %d)\n", len(items)-end, end+1)
}

func rowSize(row diff.Line) int { return len(showRow(row)) }

func (t *toolbox) readDiff(ctx context.Context, args arguments) (string, error) {
	if args.Path == "" {
		files, more := page(t, t.change.Files(), args, func(f evidence.File) int { return len(f.Path) + 30 })
		var out strings.Builder
		for _, f := range files {
			out.WriteString(describeFile(f, t.seen) + "\n")
		}
		return out.String() + more, nil
	}
	d, err := t.change.Diff(ctx, args.Path)
	if err != nil {
		return "", err
	}
	passages := passagesOf(d)
	if len(passages) == 0 {
		return describeFile(d.File, t.seen), nil
	}
	rows, more := page(t, slices.Concat(passages...), args, rowSize)
	return t.seen.diff(d.Path, []passage{rows}) + more, nil
}

func (t *toolbox) readFile(ctx context.Context, args arguments) (string, error) {
	text, err := t.change.ReadFile(ctx, args.Path)
	if err != nil {
		return "", err
	}
	rows, more := page(t, plainRows(text), args, rowSize)
	return showHeading(args.Path) + t.seen.plain(args.Path, rows) + more, nil
}

func (t *toolbox) listFiles(ctx context.Context, args arguments) (string, error) {
	all, err := t.change.ListFiles(ctx, args.Path)
	paths, more := page(t, all, args, func(path string) int { return len(path) + 3 })
	var out strings.Builder
	for _, path := range paths {
		out.WriteString(quote(path) + "\n")
	}
	return out.String() + more, err
}

func (t *toolbox) search(ctx context.Context, args arguments) (string, error) {
	all, complete, err := t.change.Search(ctx, args.Text, args.Path, maxMatches)
	matches, more := page(t, all, args, func(m evidence.Match) int { return len(m.Path) + min(len(m.Text), maxLine) + 30 })
	var out strings.Builder
	for i, m := range matches {
		if i == 0 || m.Path != matches[i-1].Path {
			out.WriteString(showHeading(m.Path))
		}
		out.WriteString(t.seen.plain(m.Path, passage{{Op: diff.Same, New: m.Line, Text: m.Text}}))
	}
	if !complete && more == "" {
		more = "(there may be more; search a smaller folder)\n"
	}
	return out.String() + more, err
}
