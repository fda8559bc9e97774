package behaviour

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// rejects is the event of a run that ends in an error, by whichever statement.
const rejects = "this code ends in an error"

// rejections counts the statements of a side that end it in an error, and those of them
// that the edit changed.
func (s *study) rejections(side *walk.Side) (all, edited int) {
	for n := range ir.Own(side.Statements()...) {
		if !walk.IsRejection(s.lang, side, n) {
			continue
		}
		if all++; s.changed[n] {
			edited++
		}
	}
	return all, edited
}

// editsRejections reports whether the edit adds or removes a way to end in an error, and runs
// can tell whether the code ends in one.
func (s *study) editsRejections() bool {
	_, added := s.rejections(s.after)
	_, removed := s.rejections(s.before)
	return (added != removed || slices.ContainsFunc(s.added, walk.ThrowsIfEmpty)) && len(s.added)+len(s.dropped) > 0 && !s.after.IsCondition && !s.editsAssertions() && s.probe.Callee+s.probe.Variable == "" &&
		(!s.scene.Raises() || !s.mayThrowUnseen(s.after) && !s.mayThrowUnseen(s.before))
}

var handedOn = lazy.Regexp(`return Err\(\w+(\.into\(\))?\)|=> Err\(\w+(\.into\(\))?\)`)

// returnsErrorByHand reports whether Rust code writes out what ? does. A run does not see that it is the same error.
func (r *region) returnsErrorByHand() bool {
	return r.lang == code.Rust && (handedOn().MatchString(sourceOf(r.after)) || r.before != nil && handedOn().MatchString(sourceOf(r.before)))
}

// checksItsInput matches the names of calls that are there to throw on some values.
var checksItsInput = lazy.Regexp(`(?i)^_*(require|check|assert|invariant|validate|verify|ensure|expect|parse|valueOf|decode|loads?$|not(Null|Empty)|int$|float$|BigInt$)`)

// mayThrowUnseen reports whether a side gives what a changed test reads to an operation that
// might well throw on it, and is not computed. A guard often only gets there first.
func (s *study) mayThrowUnseen(side *walk.Side) (found bool) {
	isTested := func(n *ir.Node) bool {
		return n.Is(ir.Name, ir.Member) && n.Name != "self" && n.Name != "this" &&
			anyMentions(slices.Concat(s.added, s.dropped), n.Text)
	}
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		operands := n.Kids
		switch callee := n.Kid(0); {
		case n.Is(ir.Throw, ir.Assert, ir.Func), n.IsTest():
			return false
		case n.Is(ir.If) && n.Kid(2).Is(ir.Block):
			n.Kid(2).Walk(visit)
			n.Kid(3).Walk(visit)
			return false
		case n.Is(ir.Call) && callee.Text == "Promise.reject":
			found = true
		case s.scene.IsOfOptional(n):
			operands = nil
		case n.Is(ir.Call) && (checksItsInput().MatchString(callee.Name) || walk.Evaluates(s.lang, callee.Text)):
		case s.picksByPosition(side, n), n.Is(ir.Index) && !s.lang.IsScript(), s.mayRefuseOperands(n), n.Is(ir.New) && n.Name == "URL":
		default:
			operands = nil
		}
		found = found || ir.Any(ir.Own(operands...), isTested)
		return !found
	}
	for _, statement := range side.Statements() {
		statement.Walk(visit)
	}
	return found
}

// mayRefuseOperands recognises an operator that throws on some values. Java's throw only on a zero or a null, unless they hold a call.
func (s *study) mayRefuseOperands(n *ir.Node) bool {
	if s.lang == code.Java && n.Is(ir.Binary) && n.Name != "/" && n.Name != "%" {
		return n.Has(ir.Call) || slices.ContainsFunc(slices.Concat(s.added, s.dropped), func(test *ir.Node) bool { return test.Has(ir.Call, ir.Null) })
	}
	return n.Is(ir.Binary) && !s.lang.IsScript()
}

// picksByPosition recognises a Java call that takes an item from a list by an int.
func (s *study) picksByPosition(side *walk.Side, n *ir.Node) bool {
	return s.lang == code.Java && n.Is(ir.Call) && walk.Mentions("get set remove", n.Kid(0).Name) && n.Kid(1).Is(ir.Name) && side.Types[n.Kid(1).Name] == "int"
}

// isPicky matches the library's calls, not computed, that fail on some numbers or texts.
var isPicky = lazy.Regexp(`^(divmod|range|math\.(sqrt|log\d*|factorial)|strconv\.(Atoi|Parse\w+)|[A-Z]\w+\.parse[A-Z]\w+|Array|ArrayList|StringBuilder)$|` +
	`[.:](repeat|nextInt|floorDiv|toFixed|toPrecision|sleep|try_from)$`)

// forestalls reports whether some tests, unlike the others that they replace, read what a side gives
// to an operation that fails on some values. A run would take that side to get past it.
func (s *study) forestalls(tests, others []*ir.Node, side *walk.Side) bool {
	readBy := func(tests []*ir.Node, part string) bool {
		return slices.ContainsFunc(tests, func(test *ir.Node) bool { return walk.Mentions(test.Source(), part) && !isLastRound(test) })
	}
	isNewlyTested := func(part string) bool { return readBy(tests, part) && !readBy(others, part) }
	for n := range ir.Own(side.Code...) {
		if !s.changed[n] && (slices.ContainsFunc(s.pickyOperands(n), isNewlyTested) || n.Is(ir.Call) && isNewlyTested("typeof "+n.Kid(0).Text)) {
			return true
		}
	}
	for n := range ir.Own(tests...) {
		if n.Is(ir.Is) && !readBy(others, n.Source()) && strings.Contains(strings.ReplaceAll(sourceOf(side), " ", ""), "("+n.Name+")"+n.Kid(0).Source()) {
			return true // it is cast to that type
		}
	}
	return false
}

// isLastRound recognises i == n - 1, which says nothing of the values that the two may have.
func isLastRound(test *ir.Node) bool {
	return test.Is(ir.Binary) && strings.HasPrefix(test.Name, "==") && test.Kid(0).Is(ir.Name) && test.Kid(1).Name == "-" && test.Kid(1).Is(ir.Binary) && test.Kid(1).Kid(1).Text == "1"
}

// pickyOperands returns the variables and fields on whose values an operation may fail.
func (s *study) pickyOperands(n *ir.Node) (operands []string) {
	var given []*ir.Node
	switch callee, isJava := n.Kid(0), s.lang == code.Java; {
	case n.Is(ir.Call) && (isPicky().MatchString(callee.Text) || isJava && callee.Is(ir.Member) && callee.Name == "remove" && strings.Contains(s.scope.Text, callee.Kid(0).Source()+".size()")):
		given = n.Kids[1:]
	case n.Is(ir.New) && isPicky().MatchString(strings.Split(n.Name, "<")[0]), n.Is(ir.Record) && isJava, n.Is(ir.Effect) && n.Name == "delete" && s.lang == code.Python:
		given = n.Kids
	}
	for part := range ir.Own(given...) {
		if part.Is(ir.Name, ir.Member) {
			operands = append(operands, part.Text)
		}
	}
	return operands
}

// leavesCheckToCall reports whether one side hands a test to a call, where the other has an error of its own.
func (s *study) leavesCheckToCall(side, other *walk.Side) bool {
	_, own := s.rejections(other)
	return own > 0 && ir.Any(ir.Own(side.Code...), func(n *ir.Node) bool {
		return n.Is(ir.Call) && n.Whole != "" && s.changed[n] && n.Kid(1).IsTest()
	})
}

// movesRejection reports whether a side has an error of its own that the other side's file has in
// changed code elsewhere. The check that leads to it is most likely made there.
func (s *study) movesRejection(side, other *walk.Side, others *file) (found bool) {
	for n := range ir.Own(side.Code...) {
		opening := messageOf(n)
		if !walk.IsRejection(s.lang, side, n) || opening == "" || strings.Contains(sourceOf(other), opening) {
			continue
		}
		others.root.Walk(func(twin *ir.Node) bool {
			found = found || s.changed[twin] && twin.Kind == n.Kind && twin.Whole != "" && messageOf(twin) == opening
			return !found && (s.changed[twin] || twin == others.root)
		})
	}
	return found
}

// messageOf returns the first words of the first sentence in a statement, or "".
func messageOf(statement *ir.Node) string {
	const words = 12
	_, message, _ := strings.Cut(statement.Text, `"`)
	if len(message) < words || !strings.Contains(message[:words], " ") {
		return ""
	}
	return message[:words]
}

// tradesThrow reports whether a function has Java's orElseThrow in the place of a throw, or the reverse. It is most likely the same check.
func (r *region) tradesThrow() bool {
	count := func(scope *ir.Node) (written, supplied int) {
		for n := range ir.Own(scope.Kids...) {
			if n.Is(ir.Throw) {
				written++
			} else if walk.OpensOptional(n) && n.Kid(0).Name == "orElseThrow" {
				supplied++
			}
		}
		return written, supplied
	}
	if r.lang != code.Java {
		return false
	}
	wasWritten, wasSupplied := count(r.oldScope)
	written, supplied := count(r.scope)
	return (written-wasWritten)*(supplied-wasSupplied) < 0
}
