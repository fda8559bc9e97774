package secrets

import (
	"errors"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pkoukk/tiktoken-go"
	offline "github.com/pkoukk/tiktoken-go-loader"
)

// A filter reports whether a match is no secret after all, such as a placeholder
// or a name. One that cannot be compiled or run rejects nothing.
type filter func(facts map[string]any) bool

// factsOf returns what a filter can read about a hit, under the library's names.
// The match lies between start and end, with any line feeds that the hit omits.
func factsOf(doc *document, h hit, start, end int) map[string]any {
	text := doc.text
	lineEnd := len(text)
	if n := strings.IndexAny(text[end:], "\r\n"); n >= 0 {
		lineEnd = end + n
	}
	return map[string]any{
		"secret": h.Value, "match": h.Match,
		"line":            text[doc.startOf(h.first.line):doc.startOf(h.past.line+1)],
		"fragment_raw":    text,
		"match_start_idx": start, "match_line_start_idx": strings.LastIndexAny(text[:start], "\r\n") + 1,
		"match_end_idx": end, "match_line_end_idx": lineEnd,
	}
}

// filterMaker returns a function that turns an expression into a filter, which
// is compiled when it first runs.
func filterMaker(rules *config.Config) (func(expression string) filter, error) {
	// This is the only public way to the library's interpreter. It compiles no
	// validation, and none is ever run.
	interpreter, err := rules.CompileValidation()
	if err != nil {
		return nil, err
	} else if interpreter == nil {
		return nil, errors.New("they come with no interpreter for their filters")
	}
	interpreter.SetTokenizerProvider(tokenizer)
	return func(expression string) filter {
		compiled := sync.OnceValue(func() filter {
			program, err := interpreter.CompileFilter(expression, nil)
			if err != nil {
				return func(map[string]any) bool { return false }
			}
			return func(facts map[string]any) bool {
				rejected, err := interpreter.EvalFilter(program, facts, nil)
				return rejected && err == nil
			}
		})
		return func(facts map[string]any) bool { return compiled()(facts) }
	}, nil
}

// vocabulary is the one by which filters tell words from random text.
const vocabulary = "cl100k_base"

// tokenizer is nil if it does not load, and then no text passes for words.
var tokenizer = sync.OnceValue(func() *tiktoken.Tiktoken {
	tiktoken.SetBpeLoader(offline.NewOfflineLoader()) // the default one downloads
	loaded, _ := tiktoken.GetEncoding(vocabulary)
	return loaded
})
