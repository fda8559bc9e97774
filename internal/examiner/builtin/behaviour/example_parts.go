package behaviour

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// A page of markup or a snapshot is too long to sort or to type, but one can be asked what is
// in it. The parts worth asking about are those that the edit put in or took out, and those that
// its code speaks of.

const (
	// maxResults are compared with each other, by parts of up to maxPart characters.
	maxResults, maxPart = 24, 36
	// maxPartSets are each about one part.
	maxPartSets = 4
)

// What makes a part telling: the edit altered it, a changed or a cited line speaks of it, or one
// test both keeps and drops it. A field tells more than one of its values, and one part more than several.
const (
	alteredPart, changedPart, citedPart, lonePart = 4, 5, 1, 2
	wholeField, mixedParts                        = 3, -16
	// usualPart is as telling as an example that is asked about whole.
	usualPart = 12
)

// A mention says whether an example's result contains a part.
type mention struct {
	example
	// isShown is set if the part is in the example's input too.
	has, isShown bool
}

// partSets returns the sets that ask what results contain: one part of several, or several parts.
func partSets(base exampleSet, all []example, focus Focus) (sets []exampleSet) {
	all = slices.DeleteFunc(slices.Clone(all), func(e example) bool { return len(e.Result.Parts()) == 0 })
	slices.SortStableFunc(all, func(a, b example) int { return count(b.isNew) - count(a.isNew) })
	for all = all[:min(len(all), maxResults)]; len(all) > 0; {
		first := all[0]
		isKin := func(e example) bool { return e.Result.IsLike(first.Result) && e.callee() == first.callee() }
		kin := slices.DeleteFunc(slices.Clone(all), func(e example) bool { return !isKin(e) })
		sets, all = append(sets, setsOf(base, mentionsOf(kin, focus))...), slices.DeleteFunc(all, isKin)
	}
	return sets
}

func setsOf(base exampleSet, mentions []mention) (sets []exampleSet) {
	var mixed []example
	byPart, weights := map[string][]example{}, map[string]int{}
	for _, m := range mentions {
		e := m.example
		e.Outcome, e.isPlain = map[bool]string{false: "no", true: "yes"}[m.has], m.has == m.isShown
		byPart[e.part], weights[e.part] = append(byPart[e.part], e), max(weights[e.part], e.telling)
		e.claim, e.telling = " contains "+quote(e.part), e.telling+mixedParts
		mixed = append(mixed, e)
	}
	parts := slices.DeleteFunc(slices.Sorted(maps.Keys(byPart)), func(part string) bool { return len(byPart[part]) < sortedCases-1 })
	slices.SortStableFunc(parts, func(a, b string) int { return weights[b] - weights[a] })
	for _, part := range parts[:min(len(parts), maxPartSets)] {
		sets = append(sets, base.asking(byPart[part], "a letter for whether it contains "+quote(part)))
	}
	return append(sets, base.asking(mixed, "a letter for whether that holds"))
}

// mentionsOf returns the telling mentions among the results of one function.
func mentionsOf(kin []example, focus Focus) (found []mention) {
	var parts, sources []string
	own := make([][]string, len(kin))
	for i, e := range kin {
		if own[i], sources = e.Result.Parts(), append(sources, strings.ReplaceAll(e.source(), "'", `"`)); e.isNew {
			parts = slices.Concat(parts, own[i], e.earlier.Parts())
		}
	}
	slices.Sort(parts)
	for _, part := range slices.DeleteFunc(slices.Compact(parts), func(part string) bool { return len(part) > maxPart }) {
		var all []mention
		shown := showing(sources, part)
		for i, e := range kin {
			if has := slices.Contains(own[i], part); has || e.Result.Lacks(part) {
				e.part = part
				all = append(all, mention{e, has, shown[i]})
			}
		}
		for _, m := range all {
			if points := m.tells(all, focus); points > 0 {
				m.telling = points + wholeField*count(strings.HasSuffix(part, "…")) - usualPart
				found = append(found, m)
			}
		}
	}
	return found
}

func (m mention) isAltered() bool {
	return m.earlier.IsLike(m.Result) && m.earlier.Lacks(m.part) == m.has
}

// tells rates a mention among the others of its part. Unless the edit altered it, it takes
// one that looks the same and goes the other way.
func (m mention) tells(all []mention, focus Focus) int {
	contrast, name := 0, plainName().FindString(m.part)
	for _, other := range all {
		switch {
		case other.has == m.has || other.isShown != m.isShown:
		case slices.ContainsFunc(all, mention.isAltered) || walk.Mentions(focus.Changed, name):
			contrast = changedPart
		case walk.Mentions(focus.Cited, name):
			contrast = max(contrast, citedPart)
		case other.test == m.test && m.isShown:
			contrast = max(contrast, lonePart)
		}
	}
	return contrast + alteredPart*count(m.isAltered())
}

// pieceOfPart matches a text in quotes, or a name or number.
var pieceOfPart = lazy.Regexp(`"[^"]*"|[\w$./-]*\w`)

// showing reports which of some inputs have a part written in them, as far as any has.
func showing(sources []string, part string) []bool {
	all := strings.Join(sources, "\n")
	pieces := slices.DeleteFunc(pieceOfPart().FindAllString(part, -1), func(piece string) bool { return !hints(all, piece) })
	shown := make([]bool, len(sources))
	for i, source := range sources {
		shown[i] = len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !hints(source, piece) })
	}
	return shown
}

// hints reports whether source has a piece, or calls something that starts like it, as describe does
// like description.
func hints(source, piece string) bool {
	const stem = 6
	return walk.Mentions(source, piece) || len(piece) > stem && strings.Contains(source, "."+piece[:stem])
}
