package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// groupWorth is above that of any question about whether a text matches, which is not what a group is for.
const groupWorth = 100

var (
	// readsGroups matches a call that can get at a match's groups, and onlyTests one that cannot.
	readsGroups = lazy.Regexp(`\.(group|groups|groupdict|captures\w*|exec|match|matchAll|findall|Find\w*Submatch\w*)\(`)
	onlyTests   = lazy.Regexp(`^\.(test|is_match|MatchString)\(`)
)

// A capture is what a group takes of a text, on each side of an edit.
type capture struct{ text, before, after string }

// groupCandidate asks what an edited group takes of a text that both sides match.
func (e patternEdit) groupCandidate() (Candidate, bool) {
	if e.before == nil || !e.after.settled || !e.usesGroups() || e.mayPreferLongest() {
		return Candidate{}, false
	}
	group := pattern.EditedGroup(e.after.Pattern, e.before.Pattern)
	if group == 0 {
		return Candidate{}, false
	}
	found := e.captures(group, e.pool(rand.New(rand.NewPCG(0, e.after.node.Sum))).matched)
	topic := fmt.Sprint(e.topic(), ":", group)
	return Candidate{
		Topic: topic, Kind: Trace, Function: e.after.function, Line: e.after.node.Line, OldLine: e.before.node.Line, Worth: groupWorth,
		Make: func(seed uint64) (quiz.Question, bool) {
			q := e.askGroup(group, found[rand.New(rand.NewPCG(seed, 0)).IntN(len(found))])
			q.Topic = topic
			return q, true
		},
	}, len(found) > 0
}

func (e patternEdit) usesGroups() bool {
	source := e.change.now.root.Text
	_, use, _ := strings.Cut(source, e.after.node.Text)
	return readsGroups().MatchString(source) && !onlyTests().MatchString(use)
}

// mayPreferLongest reports whether Go is told to take the longest match, and not the first.
func (e patternEdit) mayPreferLongest() bool {
	return strings.Contains(e.change.now.root.Text, ".Longest()") || strings.Contains(e.change.old.root.Text, ".Longest()")
}

// captures returns the first few texts of which a group now takes another part. They are real ones, if any is.
func (e patternEdit) captures(group int, texts []string) (found []capture) {
	const most = 4
	before, after := e.before.Group(group, e.before.how), e.after.Group(group, e.after.how)
	canBeTyped := func(part string) bool { return typeable(inQuotes(part)) && !strings.ContainsAny(part, `"'`) }
	for _, text := range texts {
		was, sureBefore := before(text)
		is, sureNow := after(text)
		if sureBefore && sureNow && was != is && canBeTyped(was) && canBeTyped(is) {
			found = append(found, capture{text, was, is})
		}
	}
	if written := slices.DeleteFunc(slices.Clone(found), func(c capture) bool { return !slices.Contains(e.real, c.text) }); len(written) > 0 {
		found = written
	}
	return found[:min(len(found), most)]
}

func (e patternEdit) askGroup(group int, c capture) quiz.Question {
	text, points := e.after.spell(c.text), []string{inQuotes(c.before), inQuotes(c.after)}
	q := e.pose(quiz.Text, fmt.Sprintf("The text is %s.\nType, in quotes, what group %d took before, then what it takes now.", text, group), []string{text})
	q.Key = quiz.Key{
		Text: strings.Join(points, ", then "), Points: points,
		Explanation: fmt.Sprintf("%s\n  Of %s, group %d took %s and now takes %s", e.summary(), text, group, points[0], points[1]),
	}
	return q
}
