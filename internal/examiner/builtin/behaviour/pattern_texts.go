package behaviour

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
)

// patternSamples is how many texts are drawn from each side of a pattern's edit.
const patternSamples = 50

// A textPool holds texts by what a pattern made of them, best first. A new
// pattern has only the last two.
type textPool struct {
	gained, lost      []string
	matched, rejected []string
}

func (p textPool) differing() []string { return alternate(p.gained, p.lost) }

// How far back a text is put for being a slip of a real one, and for being made up.
const slipCost, madeUpCost = 1, 4

// pool gathers texts: real ones, slips of those, and made-up ones. Slips of those on which old and
// new differ come early among the others, or else the look of a text would give the answer away.
func (e patternEdit) pool(rng *rand.Rand) textPool {
	var texts []string
	costs := map[string]int{}
	add := func(cost int, more []string) {
		for _, text := range more {
			if _, known := costs[text]; !known {
				texts, costs[text] = append(texts, text), cost
			}
		}
	}
	add(0, shuffled(rng, e.real))
	found := e.sort(texts)
	add(slipCost, e.slips(rng, alternate(found.differing(), found.matched)))
	if e.before == nil {
		add(madeUpCost, e.after.Samples(rng, patternSamples))
	} else {
		madeUp := alternate(e.after.SamplesAgainst(e.before.Pattern, rng, patternSamples), e.before.SamplesAgainst(e.after.Pattern, rng, patternSamples))
		add(madeUpCost, alternate(e.slips(rng, e.sort(madeUp).varied(nil).differing()), madeUp))
	}
	return e.sort(texts).varied(costs)
}

// slips returns texts that are near the first few of some others.
func (e patternEdit) slips(rng *rand.Rand, texts []string) (slips []string) {
	for _, text := range texts[:min(4, len(texts))] {
		slips = alternate(e.after.Near(text, rng, 10), slips)
	}
	return slips
}

// sort keeps the texts of which both sides are sure.
func (e patternEdit) sort(texts []string) (p textPool) {
	for _, text := range legible(texts) {
		is, sure := e.after.matches(text)
		was := is
		if e.before != nil && sure {
			was, sure = e.before.matches(text)
		}
		switch {
		case !sure:
		case is && was:
			p.matched = append(p.matched, text)
		case is:
			p.gained = append(p.gained, text)
		case was:
			p.lost = append(p.lost, text)
		default:
			p.rejected = append(p.rejected, text)
		}
	}
	return p
}

func (p textPool) varied(costs map[string]int) textPool {
	return textPool{varied(p.gained, costs), varied(p.lost, costs), varied(p.matched, costs), varied(p.rejected, costs)}
}

// legible drops repeats, and texts that no quotes can show plainly.
func legible(texts []string) (kept []string) {
	for _, text := range texts {
		if !strings.Contains(text, "`") && (!strings.Contains(text, `"`) || !strings.Contains(text, "'")) && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// varied moves back the texts that cost more to start with, are ugly or look like an earlier one.
func varied(texts []string, costs map[string]int) []string {
	cost, seen := map[string]int{}, map[string]int{}
	for _, text := range texts {
		shape := shapeOfText(text)
		cost[text] = costs[text] + 2*seen[shape] + ugliness(text)/3
		seen[shape]++
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cost[a] - cost[b] })
	return texts
}

// shapeOfText keeps a text's punctuation, and one mark for each run of digits or
// of letters in one case.
func shapeOfText(text string) string {
	return string(slices.Compact([]byte(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLower(r):
			return 'a'
		case unicode.IsUpper(r):
			return 'A'
		case unicode.IsDigit(r):
			return '1'
		}
		return r
	}, text))))
}

// ugliness grows with a text's length and its unusual characters.
func ugliness(text string) int {
	cost := max(0, len(text)-32) / 4
	for _, r := range text {
		if r == '\\' {
			cost += 4
		} else if strings.ContainsRune("^~|!$%&*", r) {
			cost++
		}
	}
	return cost
}

// alternate takes from two lists in turn.
func alternate(a, b []string) (mixed []string) {
	for i := range max(len(a), len(b)) {
		for _, list := range [][]string{a, b} {
			if i < len(list) {
				mixed = append(mixed, list[i])
			}
		}
	}
	return mixed
}

// inQuotes shows a text as it is, without escapes.
func inQuotes(text string) string {
	if strings.Contains(text, `"`) {
		return "'" + text + "'"
	}
	return `"` + text + `"`
}
