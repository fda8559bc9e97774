package risk

import (
	"fmt"
	"regexp"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// The weights are judgements. docs/risk.md lists them.
const (
	maxComplexityPoints = 20
	pointsPerRise       = 2
	maxRisePoints       = 20
	pointsPerLevel      = 2
	maxNestingPoints    = 10
	policyPoints        = 40
	riskPathPoints      = 15
	conditionPoints     = 10
	errorHandlingPoints = 8
	untestedPoints      = 5
	codePoints          = 5
	alteredPoints       = 3 // something already relies on it
	linesPerPoint       = 10
	maxSizePoints       = 8
)

// A tally adds up points, each with its reason.
type tally struct {
	points  int
	reasons []string
}

func (t *tally) add(points int, reason string) {
	t.points, t.reasons = t.points+points, append(t.reasons, reason)
}

var (
	condition     = lazy.Regexp(`^(\} *)?(if|elif|else|while|for|case|switch|match)\b|&&|\|\|| (and|or|<=?|>=?|[!=]==?|\?\??) `)
	errorHandling = lazy.Regexp(`\b(try|catch|except|finally|raise|throw|defer|recover|panic)\b|\berr [!=]= nil|\berrors\.(Is|As)\(|` +
		`\bErr\(|\)\?|\.(unwrap|expect|map_err)\b`)
)

func assess(p pairing, role Role, tested bool) Function {
	latest := p.latest()
	fn := Function{Path: latest.path, Name: latest.name, Line: latest.line, EndLine: latest.endLine, Role: role}
	if latest.inTest && role == Product {
		fn.Role = Test
	}
	t := tally{points: codePoints}
	was, now := 0, latest.score.Cognitive
	if p.before != nil {
		fn.Before, was = &p.before.score, p.before.score.Cognitive
	}
	if p.after != nil {
		fn.After = &p.after.score
	}
	switch points := min(now, maxComplexityPoints); {
	case p.after == nil:
		t.add(points/2, "deleted")
	case p.before == nil:
		t.add(points+min(now, maxRisePoints), fmt.Sprintf("new, with complexity %d", now))
	case now > was:
		t.add(alteredPoints+points+min(pointsPerRise*(now-was), maxRisePoints), fmt.Sprintf("complexity rose from %d to %d", was, now))
	default:
		t.add(alteredPoints+points, fmt.Sprintf("complexity %d", now))
	}
	if depth := latest.score.Nesting; p.after != nil && depth > 1 {
		t.add(min(pointsPerLevel*depth, maxNestingPoints), fmt.Sprintf("nested %d deep", depth))
	}
	changed := p.changedLines()
	t.points += min(len(changed)/linesPerPoint, maxSizePoints)
	if p.before != nil && p.after != nil && anyMatches(condition(), changed) {
		t.add(conditionPoints, "a condition changed")
	}
	if p.after != nil && anyMatches(errorHandling(), changed) {
		t.add(errorHandlingPoints, "touches error handling")
	}
	if gate.RiskPath(fn.Path) {
		t.add(riskPathPoints, "on a risk path")
	}
	if p.after != nil && fn.Role == Product && !tested {
		t.add(untestedPoints, "no test changed beside it")
	}
	fn.Risk, fn.Reasons = t.points, t.reasons
	return fn
}

func anyMatches(pattern *regexp.Regexp, lines []string) bool {
	const maxLines, maxBytes = 200, 300
	for _, line := range lines[:min(len(lines), maxLines)] {
		if pattern.MatchString(line[:min(len(line), maxBytes)]) {
			return true
		}
	}
	return false
}
