package review

import (
	"fmt"
	"slices"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/risk"
)

const maxQuestions = 6

// questions asks what the measurements point to, each kind of thing at most
// twice. They are not the check's questions, and have no key.
func (p *Page) questions() []string {
	var questions []string
	asked := map[string]int{}
	ask := func(subject string, forms []string) {
		if i := slices.IndexFunc(forms, func(form string) bool { return asked[form] < 2 }); i >= 0 && len(questions) < maxQuestions {
			asked[forms[i]]++
			questions = append(questions, subject+" "+forms[i])
		}
	}
	for _, f := range p.change.Files() {
		if gate.IsRuleFile(f.Path) {
			ask(span(f.Path), []string{"changes the rules of this check. What gets through afterwards that did not before?"})
		}
	}
	hasFunctions := map[string]bool{}
	for _, fn := range p.ranking.Functions {
		hasFunctions[fn.Path] = true
	}
	for _, fn := range p.riskiest() {
		ask(span(fn.Name)+" ("+place(fn)+")", aboutFunction(fn))
	}
	for _, ranked := range p.ranking.Files {
		if f, _ := p.change.File(ranked.Path); !hasFunctions[f.Path] && !gate.IsRuleFile(f.Path) && ranked.Role == risk.Product {
			ask(span(f.Path), aboutFile(f))
		}
	}
	return questions
}

// aboutFunction returns the questions that fit a function, best first.
func aboutFunction(fn risk.Function) (forms []string) {
	offer := func(fits bool, form string) {
		if fits {
			forms = append(forms, form)
		}
	}
	switch {
	case fn.Role == risk.Generated:
		return nil
	case fn.Role == risk.Test:
		offer(fn.Before != nil, "is a test that was changed or removed. What did it catch that nothing catches now?")
		return forms
	case fn.After == nil:
		return []string{"is gone. What do its callers use now?"}
	}
	offer(slices.Contains(fn.Reasons, "a condition changed"), "has a changed condition. Which inputs now take the other branch?")
	offer(slices.Contains(fn.Reasons, "touches error handling"), "handles errors in the changed lines. If it fails half-way, what is left behind, and what does the caller see?")
	if fn.Before != nil && fn.After.Cognitive > fn.Before.Cognitive {
		offer(true, fmt.Sprintf("went from complexity %d to %d. Which test takes each new path?", fn.Before.Cognitive, fn.After.Cognitive))
	}
	offer(gate.RiskPath(fn.Path), "is on a sensitive path. What is the worst that a wrong result lets happen?")
	offer(slices.Contains(fn.Reasons, "no test changed beside it"), "has no changed test beside it. Which test would fail if it were wrong?")
	return forms
}

func aboutFile(f evidence.File) []string {
	switch {
	case !f.New.Exists():
		return []string{"is deleted. What still refers to it?"}
	case f.New.IsSubmodule():
		return []string{"points to another commit. What comes in with it?"}
	case f.Binary || f.TooLarge:
		return []string{"cannot be read as a diff. How was it made?"}
	case f.Old.Exists() && f.Old.Mode != f.New.Mode:
		return []string{"changed its mode. Was that meant?"}
	case gate.RiskPath(f.Path):
		return []string{"is on a sensitive path. How would this change be undone once it has run?"}
	}
	return []string{"changed outside any measured function. What reads it, and behaves differently now?"}
}
