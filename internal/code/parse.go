package code

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

// Limits on one text. They keep a parse to about 100 MB, and let walkers recurse.
const (
	// MaxSource is the size in bytes of the largest text that is parsed.
	MaxSource    = 512 << 10
	maxNodes     = 250_000
	maxDepth     = 1000
	maxParseTime = 3 * time.Second
	// cachedSource is how much source keeps its trees, which are 30 times larger.
	cachedSource = 1 << 20
)

// Reasons why a file has no syntax tree.
var (
	ErrNoGrammar = errors.New("no grammar for this file")
	ErrSyntax    = errors.New("the file does not parse")
	// ErrTooLarge is also an [ErrSyntax].
	ErrTooLarge = fmt.Errorf("%w: it is too large or too deeply nested", ErrSyntax)
)

// Parse returns the root of a file's syntax tree, or [ErrSyntax] if any part of
// the file does not parse. Recent trees are shared between callers, so nobody
// may change one. It is safe for concurrent use.
func Parse(lang Language, src string) (*Node, error) {
	root, err := ParsePartial(lang, src)
	if err == nil && root.Broken {
		return nil, ErrSyntax
	}
	return root, err
}

// ParsePartial is like [Parse], but keeps a tree with errors in it, marked by
// [Node.Broken]. Syntax that is newer than the grammar then costs only the
// function that uses it.
func ParsePartial(lang Language, src string) (*Node, error) {
	switch {
	case !HasGrammars || lang == "":
		return nil, ErrNoGrammar
	case len(src) > MaxSource:
		return nil, ErrTooLarge
	}
	return recent.lookup(source{lang, src})()
}

// ParseBoth parses the two sides of an edit side by side, as [ParsePartial] does.
func ParseBoth(lang Language, before, after string) (oldRoot, newRoot *Node, err error) {
	var oldErr error
	var wg sync.WaitGroup
	wg.Go(func() { oldRoot, oldErr = ParsePartial(lang, before) })
	newRoot, err = ParsePartial(lang, after)
	wg.Wait()
	if err == nil {
		err = oldErr
	}
	return oldRoot, newRoot, err
}

type source struct {
	lang Language
	text string
}

// A treeCache lets the gate, the ranking and the examiner share one parse.
type treeCache struct {
	mu    sync.Mutex
	trees map[source]func() (*Node, error)
	order []source
	size  int
}

var recent treeCache

func (c *treeCache) lookup(s source) func() (*Node, error) {
	const overhead = 64 // so that tiny texts cannot pile up without end
	c.mu.Lock()
	defer c.mu.Unlock()
	if tree, ok := c.trees[s]; ok {
		return tree
	}
	if c.trees == nil {
		c.trees = map[source]func() (*Node, error){}
	}
	for c.size > 0 && c.size+len(s.text) > cachedSource {
		oldest := c.order[0]
		c.order[0], c.order = source{}, c.order[1:]
		c.size -= len(oldest.text) + overhead
		delete(c.trees, oldest)
	}
	tree := sync.OnceValues(func() (*Node, error) { return parse(s.lang, s.text) })
	c.trees[s], c.order, c.size = tree, append(c.order, s), c.size+len(s.text)+overhead
	return tree
}

// ForgetTrees empties the cache, so that what follows can be timed as a new
// process would run it.
func ForgetTrees() {
	recent.mu.Lock()
	defer recent.mu.Unlock()
	recent.trees, recent.order, recent.size = nil, nil, 0
}
