package builtin

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/structured"
)

// inOneShape spells out a side that is written in short, so that it can be
// compared with the other. Any other pair of shapes is left as it is.
func (s setting) inOneShape() (before, after *structured.Value) {
	switch {
	case s.before == nil || s.after == nil:
		return s.before, s.after
	case slices.Equal(s.keys, []string{"on"}) && s.before.Kind != structured.Bool && s.after.Kind != structured.Bool:
		return asMap(s.before), asMap(s.after)
	case s.before.IsScalar() == s.after.IsScalar():
		return s.before, s.after
	case s.before.IsScalar():
		return s.spellOut(s.before, s.after)
	}
	after, before = s.spellOut(s.after, s.before)
	return before, after
}

// spellOut returns a scalar in the shape of a map or list, and that map or list.
func (s setting) spellOut(short, long *structured.Value) (_, _ *structured.Value) {
	holding := func(items ...*structured.Value) *structured.Value {
		return &structured.Value{Kind: long.Kind, Line: short.Line, Items: items}
	}
	switch {
	case short.IsNull():
		return holding(), long
	case long.Kind == structured.List && slices.ContainsFunc(long.Items, func(item *structured.Value) bool { return item.Kind == short.Kind && item.Text == short.Text }):
		return holding(short), long
	case s.under("dependencies") && long.Get("version") != nil:
		version := *short
		version.Key = "version"
		return holding(&version), long
	case long.Key == "permissions" && long.Kind == structured.Map && slices.Contains(blanketLevels, short.Text):
		return byScope(strings.TrimSuffix(short.Text, "-all"), short.Line, long)
	}
	return short, long
}

// asMap gives a workflow's triggers one shape: they may be a word, a list or a map.
func asMap(v *structured.Value) *structured.Value {
	if v.Kind == structured.Map {
		return v
	}
	names := v.Items
	if v.IsScalar() {
		names = []*structured.Value{v}
	}
	triggers := &structured.Value{Line: v.Line}
	for _, name := range names {
		triggers.Items = append(triggers.Items, &structured.Value{Kind: structured.Other, Key: name.Text, Text: "null", Line: name.Line})
	}
	return triggers
}

// scopes are the permissions of a workflow for which a blanket level is known. Some
// others can only be read.
const scopes = "contents pull-requests issues packages actions checks deployments statuses pages security-events attestations discussions id-token"

// byScope lists what a blanket level and a map of permissions each allow: for the
// scopes that the map names, and for one of the rest, to which it gives no access.
func byScope(level string, line int, named *structured.Value) (blanket, each *structured.Value) {
	blanket, each = &structured.Value{Line: line}, &structured.Value{Line: named.Line}
	if _, _, ok := itemsByName(named); !ok {
		return blanket, each
	}
	add := func(to *structured.Value, scope, level string, line int) {
		to.Items = append(to.Items, &structured.Value{Kind: structured.String, Key: scope, Text: level, Line: line})
	}
	hasUnnamed := false
	for scope := range strings.FieldsSeq(scopes) {
		switch given := named.Get(scope); {
		case given != nil && slices.Contains(accessLevels, given.Text):
			add(each, scope, given.Text, given.Line)
		case given == nil && !hasUnnamed:
			add(each, scope, "none", named.Line)
			hasUnnamed = true
		default:
			continue
		}
		if scope == "id-token" && level == "read" { // it can only be written
			add(blanket, scope, "none", line)
		} else {
			add(blanket, scope, level, line)
		}
	}
	return blanket, each
}
