package code

import "strings"

// ByName gives each name a key of its own, in a table whose keys may list several.
func ByName[V any](table map[string]V) map[string]V {
	byName := map[string]V{}
	for names, v := range table {
		for name := range strings.FieldsSeq(names) {
			byName[name] = v
		}
	}
	return byName
}
