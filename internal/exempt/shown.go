package exempt

import (
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// shownAfter matches the text that leads up to a version which is only passed on or shown.
var shownAfter = lazy.Regexp(`(?is)^(` + strings.Join([]string{
	// Printed.
	`(e?print(ln)?!?|fmt\.Print\w*|cmd\.Print\w*|System\.(out|err)\.print\w*|(click|typer)\.echo|(process|sys)\.std(out|err)\.write)\(.*`,
	`fmt\.Fprint\w*\((os\.Std|cmd\.OutOrStd).*`,
	// A User-Agent.
	`.*user.?agent(["'],|(["']\]?|: &?str)? *(:?=|[:(]))`,
	// A command's version option.
	`(program|cli|yargs|app|kingpin|rootCmd|new Command|(clap::)?Command::new)(\(.*\))?(\s*\.\w+\(.*\))*\s*\.version *[=(]`,
	`(?-i:cobra\.Command|cli\.(App|Command)|\w+\.add_argument|docopt|@Command|command|(setuptools\.)?setup)[({].*\bversion *[:=]`,
	`(click\.)?version_option\(.*`,
	// Exported.
	`export default|(__version__|module\.exports|(module\.)?exports\.version) *=`,
}, "|") + `)\s*$`)

// isShown reports whether a use of a version does no more than tell which one this is.
// Any other use may pick an image, a download or a protocol.
func isShown(use *code.Node) bool {
	if use.Is("literal_element") && use.Sibling(1).Is(":") { // a Go key may be a field of the same name
		use = use.Sibling(1).Sibling(1)
	}
	user := use.Parent
	if user.Is("token_tree") { // one step only: an inner one may be any call
		user = user.Parent
	}
	for user.Is("arguments", "argument_list", "keyword_argument", "keyed_element", "literal_value", "element_value_pair", "annotation_argument_list") {
		user = user.Parent
	}
	receiver, method := splitCallee(calledBy(user))
	switch {
	case user.Is("interpolation", "template_substitution", "string", "template_string", "concatenated_string", "parenthesized_expression",
		"tuple", "expression_list", "literal_element"),
		user.Child("operator").Is("+", "%"), oneOf(method, "format Sprintf"),
		user.Is("object") && use.Is("shorthand_property_identifier"):
		return isShown(user)
	case streamOf(user) != "" && !strings.HasPrefix(streamOf(user), "sys.std"):
		return false
	}
	return user.Is("export_specifier") || isLogger(receiver, method) || isMessageMacro(user) || shownAfter().MatchString(user.Text[:use.Start-user.Start])
}
