package exempt

import (
	"encoding/xml"
	"path"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

var versionPattern = lazy.Regexp(`^v?\d+\.\d+(\.\d+)?([-+.]?[A-Za-z0-9]+([-+.][A-Za-z0-9]+)*)?$`)

func isVersion(text string) bool { return len(text) < 60 && versionPattern().MatchString(text) }

// isVersionFile accepts only the root's: one in a folder often pins a tool.
func isVersionFile(name string) bool { return oneOf(name, "VERSION VERSION.txt version.txt") }

func judgeVersionFile(e edit) string {
	if isVersion(strings.TrimSpace(e.before)) && isVersion(strings.TrimSpace(e.after)) {
		return version
	}
	return ""
}

// versionLineOf returns, for a build file that states the project's version on a
// line of its own, whether a line is at that place after the text above it.
func versionLineOf(name string) func(above string) bool {
	switch path.Base(name) {
	case "setup.cfg":
		return func(above string) bool {
			above = "\n" + above
			return strings.HasPrefix(above[strings.LastIndex(above, "\n[")+1:], "[metadata]")
		}
	case "gradle.properties":
		return func(above string) bool { return !strings.HasSuffix(strings.TrimSpace(above), `\`) }
	case "build.gradle", "build.gradle.kts":
		return func(above string) bool {
			return strings.Count(above, "{") == strings.Count(above, "}") && strings.Count(above, "(") == strings.Count(above, ")") &&
				strings.Count(above, `"""`)%2 == 0 && strings.Count(above, "'''")%2 == 0
		}
	}
	return nil
}

var versionLine = lazy.Regexp(`(?m)^version(?: *= *| +)["']?([\w.+-]+)["']? *\r?$`)

func judgeVersionLine(e edit) string {
	withoutVersion := func(text string) string {
		for _, at := range versionLine().FindAllStringSubmatchIndex(text, maxVersionLines) {
			if isVersion(text[at[2]:at[3]]) && versionLineOf(e.path)(text[:at[0]]) {
				return text[:at[2]] + "\x00" + text[at[3]:]
			}
		}
		return ""
	}
	if rest := withoutVersion(e.before); rest != "" && rest == withoutVersion(e.after) {
		return version
	}
	return ""
}

// maxVersionLines bounds the search, since each line costs a scan of the file.
const maxVersionLines = 8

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
// constant that names the project's version, and that its file only shows, or
// is the version that setup.py gives to setup.
func (r *reducer) isOwnVersion(literal *code.Node) bool {
	value := strings.Trim(literal.Text, "\"'`")
	if r.inFunction || r.isTest || !isVersion(value) {
		return false
	}
	declaration := literal.Parent
	if declaration.Is("keyword_argument") {
		return path.Base(r.path) == "setup.py" && declaration.Child("name").Source() == "version" &&
			oneOf(declaration.Parent.Parent.Child("function").Source(), "setup setuptools.setup")
	}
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
		everyMention(r.root, name, isShown)
}
