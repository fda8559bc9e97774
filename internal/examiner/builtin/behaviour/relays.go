package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A relay is a handler that does nothing with a failure but report it, and leave with an error.
type relay struct {
	handler, exit *ir.Node
	// source is the call that fails, or the classes that are caught. key is equal for a handler
	// and its edited self.
	source, key string
	keeps       keeping
}

// A keeping says what an error holds of its cause.
type keeping struct {
	// itself is set if it is the cause, link if code can get at that through it, and text if a
	// person is shown it.
	itself, link, text bool
	reason             string
}

var (
	passedOn    = keeping{itself: true, link: true, text: true, reason: "passes the cause on as it is"}
	wrapped     = keeping{link: true, text: true, reason: "wraps the cause with `%w`"}
	quoted      = keeping{text: true, reason: "only copies the cause's message, since it has no `%w`"}
	replaced    = keeping{reason: "makes an error that has nothing of the cause"}
	raisedAgain = keeping{itself: true, text: true, reason: "raises the original again"}
	raisedFrom  = keeping{link: true, text: true, reason: "names the original with `from`"}
	raisedAmid  = keeping{text: true, reason: "has no `from`, so the original is only its `__context__`"}
	raisedAlone = keeping{reason: "hides the original with `from None`"}
)

// relaysIn returns the relays of a Go or Python function, and of the closures in it.
func (f *file) relaysIn(fn *ir.Node) (found []relay) {
	if walk.Mentions(f.root.Text, "__cause__") || defersAssignment(fn) {
		return nil // something besides the handler has a say in what is kept
	}
	fn.Walk(func(n *ir.Node) bool {
		for i, kid := range n.Kids {
			r, ok := relay{}, false
			if kid.Is(ir.Catch) {
				r, ok = pythonRelay(n, kid)
			} else if n.Is(ir.Block) && kid.Is(ir.If) && f.lang == code.Go && f.bindings["fmt"]+f.bindings["errors"] == 0 {
				r, ok = goRelay(n.Kids[max(i-1, 0)], kid)
			}
			if ok {
				found = append(found, r)
			}
		}
		return !n.Is(ir.Func) || n == fn || n.Name == ""
	})
	return found
}

// defersAssignment reports whether a Go function defers a closure that writes an error, or lends
// one to a deferred call.
func defersAssignment(fn *ir.Node) (found bool) {
	fn.Walk(func(deferred *ir.Node) bool {
		if deferred.Is(ir.Defer) {
			deferred.Walk(func(n *ir.Node) bool {
				found = found || (n.Is(ir.Assign) && !n.Declares() || n.Is(ir.Borrow)) && slices.ContainsFunc(ir.Names(n.Kid(0)), walk.IsError)
				return !found
			})
		}
		return !found
	})
	return found
}

// soleExit returns the statement that ends a block, if those before it are just calls.
func soleExit(body *ir.Node) *ir.Node {
	if last := len(body.Kids) - 1; last >= 0 && !slices.ContainsFunc(body.Kids[:last], func(s *ir.Node) bool { return !s.Is(ir.Call) || s.Has(ir.Borrow, ir.Func) }) {
		return body.Kids[last]
	}
	return nil
}

func pythonRelay(try, handler *ir.Node) (relay, bool) {
	var classes []string
	for _, class := range handler.Kids[1:] {
		classes = append(classes, class.Source())
	}
	r := relay{handler: handler, exit: soleExit(handler.Kid(0)), source: strings.Join(classes, " or ")}
	if !r.exit.Is(ir.Throw) || r.source == "" || try.Kid(2) != nil {
		return r, false
	}
	isOriginal := func(n *ir.Node) bool { return n.Is(ir.Name) && n.Name == handler.Name }
	raised, from := r.exit.Kid(0), r.exit.Kid(1)
	switch {
	case from == nil && (raised == nil || isOriginal(raised)):
		r.keeps = raisedAgain
	case !raised.Is(ir.Call) || ir.IsVariable(code.LastName(raised.Kid(0).Text)):
		return r, false
	case from == nil:
		r.keeps = raisedAmid
	case isOriginal(from):
		r.keeps = raisedFrom
	case from.Is(ir.Null):
		r.keeps = raisedAlone
	default:
		return r, false
	}
	r.key = r.source + " " + firstLine(try.Kid(0).Source())
	return r, true
}

// goRelay reads `if err != nil { return … }`, and the statement above it.
func goRelay(above, handler *ir.Node) (relay, bool) {
	test, r := handler.Kid(1), relay{handler: handler, exit: soleExit(handler.Kid(2))}
	if handler.Kid(0) != nil {
		above = handler.Kid(0)
	}
	cause, call := test.Kid(0), walk.MainCall(above)
	if !test.Is(ir.Binary) || test.Name != "!=" || !test.Kid(1).Is(ir.Null) || !cause.Is(ir.Name) || !walk.IsError(cause.Name) ||
		!r.exit.Is(ir.Return) || call == nil || !above.Is(ir.Assign) || !slices.Contains(ir.Names(above.Kid(0)), cause.Name) {
		return r, false
	}
	var ok bool
	r.source, r.key = call.Source(), call.Kid(0).Source()
	r.keeps, ok = goKeeping(errorIn(r.exit.Kid(0)), cause.Name, ir.Names(above.Kid(0)))
	return r, ok
}

// errorIn returns the last result of a return, or the one field of a struct of results in its place.
func errorIn(results *ir.Node) *ir.Node {
	if results.Is(ir.Tuple) {
		results = results.Kid(len(results.Kids) - 1)
	}
	if results.Is(ir.Borrow) {
		results = results.Kid(0)
	}
	if !results.Is(ir.Record) {
		return results
	}
	// What a struct that is itself an error keeps is up to its methods.
	kind, _, _ := strings.Cut(results.Text, "{")
	made, isOne := sole(slices.Collect(ir.Own(results)), func(n *ir.Node) bool { return n.Is(ir.Call) })
	if !isOne || !strings.Contains(kind, "Result") || len(results.Kids) != 1 {
		return nil
	}
	return made
}

var formatVerb = lazy.Regexp(`%[^a-zA-Z%]*[a-zA-Z%]`)

// goKeeping reads what an expression keeps of a cause. Its siblings are the other results of the
// call that failed, which could hold its message too.
func goKeeping(made *ir.Node, cause string, siblings []string) (keeping, bool) {
	switch callee := made.Kid(0); {
	case made.Is(ir.Name):
		return passedOn, made.Name == cause
	case !made.Is(ir.Call) || !made.Kid(1).Is(ir.String):
		return keeping{}, false
	case callee.Text == "errors.New":
		return replaced, true
	case callee.Text != "fmt.Errorf":
		return keeping{}, false
	}
	kept, operands := replaced, made.Kids[2:]
	verbs := slices.DeleteFunc(formatVerb().FindAllString(made.Kid(1).Name, -1), func(verb string) bool { return verb == "%%" })
	if len(verbs) != len(operands) || strings.ContainsAny(strings.Join(verbs, ""), "[*") {
		return kept, false
	}
	for i, operand := range operands {
		isCause, isPlain := operand.Text == cause, verbs[i] == "%v" || verbs[i] == "%s"
		switch {
		case isCause && verbs[i] == "%w":
			kept = wrapped
		case (isCause || operand.Text == cause+".Error()") && isPlain:
			if kept == replaced {
				kept = quoted
			}
		case verbs[i] == "%w" || slices.ContainsFunc(siblings, func(name string) bool { return walk.Mentions(operand.Text, name) }):
			return kept, false
		}
	}
	return kept, true
}
