package builtin

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/structured"
)

func (s setting) name() string { return s.path(0, len(s.keys)) }

// path joins some of the keys, with "…" for those that are hidden.
func (s setting) path(from, to int) string {
	if s.hidden > from {
		return "…" + joinKeys(s.keys[s.hidden:to])
	}
	return joinKeys(s.keys[from:to])
}

// label says in a sentence where the first n keys lead.
func (s setting) label(n int) string {
	if n == 0 {
		return "the file"
	} else if s.part == "" {
		return "`" + s.path(0, n) + "`"
	}
	part := s.part + " `" + strings.TrimSuffix(strings.TrimPrefix(s.keys[0], "["), "]") + "`"
	if n == 1 {
		return part
	}
	return "`" + s.path(1, n) + "` in " + part
}

func partOf(file *structured.Value) string {
	switch {
	case file.Marks == structured.Documents:
		return "document"
	case file.Kind == structured.List:
		return "item"
	}
	return ""
}

func joinKeys(keys []string) string {
	var name strings.Builder
	for i, key := range keys {
		switch {
		case strings.HasPrefix(key, "["):
		case strings.ContainsAny(key, ". "):
			key = "[" + key + "]"
		case i > 0:
			key = "." + key
		}
		name.WriteString(key)
	}
	return name.String()
}

// shortenNames keeps the last three keys of a setting whose name is too long, where
// no other ends in the same.
func shortenNames(all []setting) []setting {
	const kept = 3
	tail := func(s setting) []string { return s.keys[max(len(s.keys)-kept, 0):] }
	count := map[string]int{}
	for _, s := range all {
		count[joinKeys(tail(s))]++
	}
	for i, s := range all {
		if len(s.name()) > maxSettingName && count[joinKeys(tail(s))] == 1 && len(s.keys) > kept && !strings.HasPrefix(tail(s)[0], "[") {
			all[i].hidden = len(s.keys) - kept
		}
	}
	return all
}
