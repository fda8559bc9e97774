package evidence

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// ErrNotText means that a file is binary or too large to read.
var ErrNotText = errors.New("not a text file that can be shown")

// readable returns the regular files as the change leaves them, less the
// ignored. A path is only ever a key here, so a symlink or ".." leads nowhere.
func (c *Change) readable(ctx context.Context) (map[string]gitx.Side, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tree == nil {
		tree, err := c.repo.Tree(ctx, c.snapshot.Head)
		if err != nil {
			return nil, err
		}
		for _, e := range c.snapshot.Staged {
			tree[e.Path] = e.New
		}
		maps.DeleteFunc(tree, func(path string, side gitx.Side) bool { return !side.IsRegular() || c.snapshot.Rules().Ignores(path) })
		c.tree = tree
	}
	return c.tree, nil
}

// ListFiles returns the paths, sorted, of the files in and below a folder as the
// change leaves them. The root is "".
func (c *Change) ListFiles(ctx context.Context, folder string) ([]string, error) {
	tree, err := c.readable(ctx)
	folder = strings.Trim(strings.TrimPrefix(folder+"/", "./"), "/")
	var paths []string
	for path := range tree {
		if folder == "" || path == folder || strings.HasPrefix(path, folder+"/") {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, err
}

// ReadFile returns any text file as the change leaves it.
func (c *Change) ReadFile(ctx context.Context, path string) (string, error) {
	if f, inScope := c.File(path); inScope && f.New.IsRegular() && !f.Binary && !f.TooLarge {
		d, err := c.Diff(ctx, path)
		if err != nil {
			return "", err
		}
		return d.NewText, nil
	}
	tree, err := c.readable(ctx)
	if err != nil {
		return "", err
	}
	found, err := c.repo.Stat(ctx, tree[path].Blob)
	switch {
	case err != nil:
		return "", err
	case found[0].ID == "":
		return "", fmt.Errorf("%s: %w", path, ErrNotFound)
	case found[0].Size > gate.MaxDiffSize:
		return "", fmt.Errorf("%s: %w", path, ErrNotText)
	}
	text, err := c.text(ctx, tree[path])
	if err != nil || diff.IsBinary(text) {
		return "", cmp.Or(err, fmt.Errorf("%s: %w", path, ErrNotText))
	}
	return c.redact(text)[0], nil
}

// A Match is a line that holds what was searched for.
type Match struct {
	Path string
	Line int
	Text string
}

// A search passes over large files, and stops after this much.
const (
	largestSearched = 512 << 10
	searchBudget    = 64 << 20
	searchBatch     = 256
)

// Search returns up to limit lines that hold a literal text, in the files below
// a folder, and whether that is all of them. It matches what is left after
// redaction, so it cannot be used to guess at a secret.
func (c *Change) Search(ctx context.Context, text, folder string, limit int) (matches []Match, complete bool, err error) {
	paths, err := c.ListFiles(ctx, folder)
	if err != nil || text == "" {
		return nil, true, err
	}
	complete, budget := true, int64(searchBudget)
	for batch := range slices.Chunk(paths, searchBatch) {
		holders, read, whole, err := c.holding(ctx, batch, text)
		if err != nil {
			return nil, false, err
		}
		for _, path := range batch {
			if content, holds := holders[path]; holds {
				matches = append(matches, matchLines(path, c.redact(content)[0], text)...)
			}
			if len(matches) > limit {
				return matches[:limit], false, nil
			}
		}
		complete = complete && whole
		if budget -= read; budget < 0 {
			return matches, false, nil
		}
	}
	return matches, complete, nil
}

// holding returns the raw content of those text files that hold the text.
func (c *Change) holding(ctx context.Context, paths []string, text string) (holders map[string]string, read int64, whole bool, err error) {
	tree, _ := c.readable(ctx) // loaded, since it gave the paths
	blobs := make([]string, len(paths))
	for i, path := range paths {
		blobs[i] = tree[path].Blob
	}
	objects, err := c.repo.Stat(ctx, blobs...)
	if err != nil {
		return nil, 0, false, err
	}
	var names, ids []string
	for i, object := range objects {
		if object.ID != "" && object.Size <= largestSearched {
			names, ids, read = append(names, paths[i]), append(ids, object.ID), read+object.Size
		}
	}
	holders = map[string]string{}
	err = c.repo.ReadEach(ctx, ids, func(i int, data []byte) error {
		if bytes.Contains(data, []byte(text)) && !diff.IsBinary(string(data)) {
			holders[names[i]] = string(data)
		}
		return nil
	})
	return holders, read, len(ids) == len(paths), err
}

func matchLines(path, content, text string) []Match {
	var matches []Match
	for i, line := range strings.Split(content, "\n") {
		if strings.Contains(line, text) {
			matches = append(matches, Match{Path: path, Line: i + 1, Text: line})
		}
	}
	return matches
}

// Messages returns the messages of at most limit of the change's commits, newest
// first. A commit in the making has none.
func (c *Change) Messages(ctx context.Context, limit int) ([]string, error) {
	if c.snapshot.Event == gate.PreCommit {
		return nil, nil
	}
	commits, err := c.repo.Log(ctx, cmp.Or(c.scope.Fork, c.snapshot.Base), c.snapshot.Head, limit)
	messages := make([]string, len(commits))
	for i, commit := range commits {
		messages[i] = c.withoutIgnoredNames(commit.Message)
	}
	return c.redact(messages...), err
}

// withoutIgnoredNames hides the words of a message that are ignored paths.
func (c *Change) withoutIgnoredNames(message string) string {
	for word := range strings.FieldsSeq(message) {
		word = strings.TrimRight(strings.TrimLeft(word, "`'\"([<"), "`'\")]>,:;.")
		if strings.ContainsAny(word, "./") && c.snapshot.Rules().Ignores(word) {
			message = strings.ReplaceAll(message, word, "[an ignored file]")
		}
	}
	return message
}
