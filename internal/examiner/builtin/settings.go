package builtin

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/structured"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	maxSettings      = 2000 // compared in one file
	maxSettingTopics = 3
	maxSettingName   = 70
	byteOrderMark    = "\ufeff"
)

// A setting is one place in a JSON, YAML or TOML file, on both sides of an edit.
type setting struct {
	// keys lead to it. An item of a list is named by what it holds.
	keys          []string
	before, after *structured.Value
	// member is set for a scalar in a list, which is its own last key.
	member bool
	// hidden counts the first keys, which its name can do without.
	hidden int
	// part is what the first key names in a file that is a list: a document or an item.
	part string
}

// A finding is a claim about a setting. Its worth is 0 if nothing changed there.
type finding struct {
	claim
	name        string
	worth, line int
}

// settingsTopics asks what an edit adds to, drops from or loosens in a file's
// structure. A new file has no before to compare with, and is left to reading.
func settingsTopics(e *edit) []topic {
	format := structured.FormatOf(e.path)
	if format == "" || e.before == "" || e.after == "" {
		return nil
	}
	before, oldErr := structured.Parse(format, strings.TrimPrefix(e.before, byteOrderMark))
	after, newErr := structured.Parse(format, strings.TrimPrefix(e.after, byteOrderMark))
	if oldErr != nil || newErr != nil {
		return nil
	}
	var changed, rest []finding
	for _, s := range shortenNames(compareSettings(nil, setting{before: before, after: after, part: partOf(after)})) {
		if slices.ContainsFunc(exempt.VersionKeys(e.path), func(keys []string) bool { return slices.Equal(keys, s.keys) }) {
			continue
		}
		for i, f := range s.findings(e.path) {
			if f.worth > 0 && i == 0 {
				changed = append(changed, f)
			} else {
				rest = append(rest, f)
			}
		}
	}
	if len(changed)+len(rest) < minClaims {
		return nil
	}
	slices.SortStableFunc(changed, func(a, b finding) int { return cmp.Compare(b.worth, a.worth) })
	var topics []topic
	for group := range slices.Chunk(changed, minClaims) {
		if len(topics) == maxSettingTopics {
			break
		}
		topics = append(topics, topic{
			id: topicID(kindSettings, e.path, group[0].name), worth: group[0].worth,
			write: func(rng *rand.Rand, variant int) (quiz.Question, bool) {
				return settingsQuestion(rng, e.path, group, append(slices.Clone(rest), changed...), variant)
			},
		})
	}
	return topics
}

// settingsQuestion asks about a group of changes, among settings that lie near them.
func settingsQuestion(rng *rand.Rand, path string, group, others []finding, variant int) (quiz.Question, bool) {
	distance := func(f finding) int { return max(f.line-group[0].line, group[0].line-f.line) }
	slices.SortStableFunc(others, func(a, b finding) int { return cmp.Compare(distance(a), distance(b)) })
	pool := append(slices.Clone(group), shuffled(rng, others[:min(len(others), 2*maxClaims)])...)
	var claims []claim
	said := map[string]bool{}
	// A second claim about one setting hints at the first, so it comes last.
	for _, again := range []bool{false, true} {
		for _, f := range pool {
			if !said[f.truth] && said[f.name] == again && len(claims) < minClaims {
				claims, said[f.truth], said[f.name] = append(claims, f.claim), true, true
			}
		}
	}
	place := fmt.Sprintf("`%s` near line %d", path, group[0].cite.Start)
	q, ok := selectAll(rng, fmt.Sprintf(settingsPrompts[variant%len(settingsPrompts)], place), claims)
	q.Basis = quiz.Behaviour
	return q, ok
}

var settingsPrompts = []string{
	"What does this change do to the settings in %s? Select all that apply.",
	"Compare the settings in %s before and after. Select every true statement.",
	"Which of these hold for %s once this change lands? Select all that do.",
	"Select every effect that this change has on %s.",
	"Some of these misstate the change to %s. Select those that do not.",
}

// compareSettings walks both sides together, down to the scalars and to what
// only one side has.
func compareSettings(found []setting, s setting) []setting {
	if len(found) >= maxSettings {
		return found
	}
	s.before, s.after = s.inOneShape()
	if s.before == nil || s.after == nil || s.before.IsScalar() || s.before.Kind != s.after.Kind {
		return append(found, s)
	} else if s.isTrigger() { // it stays, whatever becomes of its filters
		found = append(found, s)
	}
	oldKeys, oldItems, oldOK := itemsByName(s.before)
	newKeys, newItems, newOK := itemsByName(s.after)
	if !oldOK || !newOK {
		return found
	}
	for _, key := range oldKeys {
		if newItems[key] == nil {
			newKeys = append(newKeys, key)
		}
	}
	for _, key := range newKeys {
		if oldItems[key] == nil && isRenamed(newItems[key], s.before) || newItems[key] == nil && isRenamed(oldItems[key], s.after) {
			continue
		}
		member := s.after.Kind == structured.List && cmp.Or(newItems[key], oldItems[key]).IsScalar()
		found = compareSettings(found, setting{keys: append(slices.Clip(s.keys), key), before: oldItems[key], after: newItems[key], member: member, part: s.part})
	}
	return found
}

// isRenamed reports whether a step that a list seems to lack is in it under another name.
func isRenamed(step, list *structured.Value) bool {
	return list.Kind == structured.List && slices.ContainsFunc(list.Items, func(other *structured.Value) bool {
		return slices.ContainsFunc([]string{"run", "uses"}, func(key string) bool {
			return step.Get(key) != nil && other.Get(key) != nil && step.Get(key).Text == other.Get(key).Text
		})
	})
}

// itemsByName names the items of a map or list. It fails if a name is missing
// or repeated, or if a YAML merge may bring in more.
func itemsByName(v *structured.Value) ([]string, map[string]*structured.Value, bool) {
	var names []string
	items := map[string]*structured.Value{}
	for _, item := range v.Items {
		name := item.Key
		if v.Kind == structured.List {
			name = identity(item)
		}
		if name == "" || name == "<<" || items[name] != nil {
			return nil, nil, false
		}
		names, items[name] = append(names, name), item
	}
	return names, items, true
}

// identity names an item of a list by itself, or by its most telling field.
func identity(item *structured.Value) string {
	if item.IsScalar() {
		return item.Text
	}
	for _, key := range []string{"name", "id", "Sid", "uses", "run", "repo", "package-ecosystem", "path", "key", "kind", "cron"} {
		if v := item.Get(key); v != nil && v.Kind == structured.String {
			name, _, _ := strings.Cut(v.Text, "\n")
			if key == "uses" {
				name, _, _ = strings.Cut(name, "@")
			}
			return "[" + name + "]"
		}
	}
	return ""
}
