package exempt

import (
	"encoding/xml"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?\d+\.\d+(\.\d+)?([-+.]?[A-Za-z0-9]+([-+.][A-Za-z0-9]+)*)?$`)
})

func isVersion(text string) bool { return len(text) < 60 && versionPattern().MatchString(text) }

// isVersionFile accepts only the root's: one in a folder often pins a tool.
func isVersionFile(name string) bool { return oneOf(name, "VERSION VERSION.txt version.txt") }

func judgeVersionFile(e edit) string {
	if isVersion(strings.TrimSpace(e.before)) && isVersion(strings.TrimSpace(e.after)) {
		return version
	}
	return ""
}

func isPOM(name string) bool { return path.Base(name) == "pom.xml" }

func judgePOM(e edit) string {
	if rest := withoutProjectVersion(e.before); rest != "" && rest == withoutProjectVersion(e.after) {
		return version
	}
	return ""
}

// withoutProjectVersion cuts the text of /project/version out of a Maven POM.
// It returns "" if there is none.
func withoutProjectVersion(pom string) string {
	decoder := xml.NewDecoder(strings.NewReader(pom))
	var open []string
	for {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil {
			return ""
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, token.Name.Local)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) == 2 && open[0] == "project" && open[1] == "version" && isVersion(string(token)) {
				return pom[:start] + pom[decoder.InputOffset():]
			}
		}
	}
}

// isOwnVersion reports whether a string literal is the value of a top-level
// constant that names the project's version, and decides nothing in its file.
func (r *reducer) isOwnVersion(literal *code.Node) bool {
	value := strings.Trim(literal.Text, "\"'`")
	if r.inFunction || r.isTest || !isVersion(value) {
		return false
	}
	declaration := literal.Parent
	if declaration.Is("expression_list") && len(declaration.Children) == 1 {
		declaration = declaration.Parent
	}
	name := declaration.Child("name")
	if declaration.Is("assignment") && declaration.Within("class_definition") == nil {
		name = declaration.Child("left")
	}
	if !declaration.Is("const_spec", "var_spec", "variable_declarator", "assignment", "const_item", "static_item") {
		return false
	}
	if name.Source() == "__version__" {
		return true
	}
	return oneOf(name.Source(), "version Version VERSION") && strings.Count(value, ".") >= 2 &&
		!hasAny(strings.ToLower(r.path), "proto", "schema", "api", "migrat", "format", "install", "download", "script") &&
		!r.decidesBy(name)
}

// decidesBy reports whether another line compares the name, or fetches by it.
func (r *reducer) decidesBy(name *code.Node) bool {
	number := 0
	for line := range strings.Lines(r.src) {
		number++
		if number != name.Line && strings.Contains(line, name.Text) &&
			hasAny(strings.ToLower(line), "==", "!=", " < ", " > ", "<=", ">=", "://", "if ", "case ", "compare", "equals", "install", "download") {
			return true
		}
	}
	return false
}
