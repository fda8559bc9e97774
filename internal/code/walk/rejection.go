package walk

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A Verdict says whether a run ended in an error: one that is thrown, or in Go and Rust returned.
type Verdict uint8

// The verdicts.
const (
	Accepted Verdict = iota
	Rejected
	Undecided
)

// Rejects words the end of a run in an error, and gives the same verb's plain form.
func Rejects(lang code.Language) (does, do string) {
	if fails := dialects()[lang].fails; Raises(lang) {
		return fails, strings.TrimSuffix(fails, "s")
	}
	return "returns an error", "return an error"
}

// IsRejection reports whether a statement of a side is written to end it in an error.
func IsRejection(lang code.Language, side *Side, n *ir.Node) bool {
	switch {
	case Raises(lang):
		return n.Is(ir.Throw, ir.Assert) || ThrowsIfEmpty(n)
	case !side.GivesErrors():
		return false
	case n.Is(ir.Call):
		return code.LastName(n.Kid(0).Text) == "bail!"
	}
	if result := lastResult(n); n.Is(ir.Return) && spellsError(lang, result) {
		// A variable that the file declares has to be made an error there, and keep that.
		return !result.Is(ir.Name) || side.Bindings[result.Name] == 0 || side.Globals[result.Name].Kid(1).Is(ir.Call)
	}
	return false
}

var errorResult = lazy.Regexp(`(^|[ ,(])error,?\s*\)?$|^([\w:]+::)?Result\b`)

// GivesErrors reports whether a Go or Rust function is declared to return errors.
func (s *Side) GivesErrors() bool { return errorResult().MatchString(s.Returns) }

func lastResult(exit *ir.Node) *ir.Node {
	if results := exit.Kid(0); results.Is(ir.Tuple) {
		return results.Kid(max(len(results.Kids), 1) - 1)
	}
	return exit.Kid(0)
}

// errorMaker matches the Go functions that are never meant to give nil, and sentinel the
// variables that are never meant to hold it.
var (
	errorMaker = lazy.Regexp(`^errors\.New$|Errorf$|(^|\.)[Nn]ew\w*Error$`)
	sentinel   = lazy.Regexp(`(^|\.)Err[A-Z]\w*$|^err[A-Z]\w*$|^io\.EOF$`)
)

// spellsError reports whether an expression is an error, whatever its inputs are.
func spellsError(lang code.Language, n *ir.Node) bool {
	if dialects()[lang].errors == byResult {
		return n.Is(ir.Call) && n.Kid(0).Text == "Err"
	}
	return n.Is(ir.Call) && errorMaker().MatchString(n.Kid(0).Text) || n.Is(ir.Name, ir.Member) && sentinel().MatchString(n.Text)
}

// verdictOn judges the exit that ended a run.
func (m *machine) verdictOn(e *exit) Verdict {
	switch {
	case e.resumes:
		return Undecided
	case e.kind != ir.Return && e.kind != ir.Throw:
		return Accepted
	case m.passesRejectionOn:
		return Undecided
	case m.scene.Raises() && e.kind == ir.Return:
		return Accepted
	case m.scene.Raises() && (e.failure || e.crash != nil || e.raises != ""):
		return Rejected
	case m.scene.Raises() || !m.side.GivesErrors() || m.side.Overridden || m.defersClosure() || e.crash != nil:
		return Undecided
	case e.failure || e.rejects:
		return Rejected
	case e.kind == ir.Throw:
		return Undecided
	}
	return verdictOnResult(m.errorAmong(e.value))
}

func verdictOnResult(v value) Verdict {
	switch {
	case v.kind == null && v.in == nil, v.kind == variant && v.str == "Ok":
		return Accepted
	case v.isFailure(), v.kind == variant && v.str == "Err":
		return Rejected
	}
	return Undecided
}
