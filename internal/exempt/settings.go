package exempt

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/structured"
)

// judgeSettings exempts JSON, YAML and TOML whose structure is the same, but
// for the project's own version.
func judgeSettings(e edit) string {
	format := structured.FormatOf(e.path)
	if e.added || e.deleted || !sameOutsideStructure(format, e) {
		return ""
	}
	before, err := structured.Parse(format, e.before)
	if err != nil {
		return ""
	}
	after, err := structured.Parse(format, e.after)
	if err != nil {
		return ""
	}
	reason := layout
	if format != structured.JSON && !slices.Equal(hashComments(e.before), hashComments(e.after)) {
		reason = comments
	}
	for _, keys := range VersionKeys(e.path) {
		was, now := before.Get(keys...), after.Get(keys...)
		if was != nil && now != nil && was.Text != now.Text && isVersion(was.Text) && isVersion(now.Text) {
			was.Text, reason = now.Text, version
		}
	}
	if !before.Equal(after) {
		return ""
	}
	return reason
}

// sameOutsideStructure compares what a parser drops and another reader may not.
func sameOutsideStructure(format structured.Format, e edit) bool {
	if format == structured.JSON {
		return json.Valid([]byte(e.before)) == json.Valid([]byte(e.after)) // a first comment breaks a strict reader
	}
	templated := hasAny(strings.ReplaceAll(e.after, "${{", ""), "{{", "{%", "<%")
	return !templated && slices.Equal(directivesIn(e.before), directivesIn(e.after))
}

// directivesIn lists the comments that a tool may read. A known directive comes with
// its line, since it may act on the value beside it.
func directivesIn(text string) (found []string) {
	for line := range strings.Lines(text) {
		for _, comment := range hashComments(line) {
			spaced := comment == "#" || hasPrefix(comment, "# ", "##")
			if isDirective(comment) {
				found = append(found, strings.Join(strings.Fields(line), " "))
			} else if !spaced || hasAny(comment, "{{", "{%", "<%") {
				found = append(found, comment)
			}
		}
	}
	return found
}

// hashComments lists what may be comments. Taking part of a string for one
// does no harm: the structures are compared as well.
func hashComments(text string) []string {
	var found []string
	for line := range strings.Lines(text) {
		if at := strings.IndexByte(line, '#'); at >= 0 {
			found = append(found, strings.TrimSpace(line[at:]))
		}
	}
	return found
}

// VersionKeys returns where a manifest keeps the project's own version.
func VersionKeys(name string) [][]string {
	switch path.Base(name) {
	case "package.json", "composer.json", "deno.json", "jsr.json", "lerna.json", "Chart.yaml", "pubspec.yaml":
		return [][]string{{"version"}}
	case "Cargo.toml":
		return [][]string{{"package", "version"}, {"workspace", "package", "version"}}
	case "pyproject.toml":
		return [][]string{{"project", "version"}, {"tool", "poetry", "version"}}
	}
	return nil
}
