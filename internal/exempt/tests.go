package exempt

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// additions judges what may be added to tests without weakening those that are
// there: cases, assertions, table rows, and the imports and helpers they need.
// A helper must have a name that the old file never used, so it replaces nothing.
type additions struct {
	lang            code.Language
	isTest, newFile bool
	before          *code.Node
	names           map[string]bool
}

// stoppers end a test run early, or narrow it to some of its tests.
var stoppers = []string{
	"os.Exit(", "sys.exit(", "os._exit(", "pytest.exit(", "process.exit(", "process::exit(", "System.exit(",
	".only", "fit(", "fdescribe(", "only: true", "only:true", "autouse", "allow_module_level", "importorskip(",
}

func (a *additions) allows(n *code.Node) bool {
	if !n.Named || n.IsComment() && !a.newFile || a.stops(n) {
		return false
	}
	if a.lang == code.Rust {
		return a.allowsRust(n)
	}
	switch {
	case n.IsComment(), n.Is("package_clause", "package_declaration"):
		return a.newFile
	case isCheck(n):
		return true
	case a.lang == code.Go:
		return a.allowsGo(n)
	case a.lang == code.Python:
		return a.allowsPython(n)
	case a.lang == code.Java:
		return a.allowsJava(n)
	}
	return a.allowsScript(n)
}

func (a *additions) stops(n *code.Node) bool {
	return slices.ContainsFunc(stoppers, func(stopper string) bool {
		before, _, found := strings.Cut(n.Text, stopper)
		return found && (stopper[0] != 'f' || before == "" || !isWordByte(before[len(before)-1]))
	})
}

// isNew reports whether the old file had no use for a name.
func (a *additions) isNew(name string) bool {
	if a.names == nil {
		a.names = map[string]bool{}
		a.before.Walk(func(n *code.Node) bool {
			if strings.HasSuffix(n.Type, "identifier") && len(n.Children) == 0 {
				a.names[n.Text] = true
			}
			return true
		})
	}
	return name != "" && !a.names[name]
}

// calleeName returns what a statement calls, without the arguments.
func calleeName(statement *code.Node) string {
	if !statement.Is("expression_statement") {
		return ""
	}
	text := strings.TrimPrefix(statement.Text, "await ")
	if end := strings.IndexAny(text, "(<`"); end > 0 && !strings.ContainsAny(text[:end], " =") {
		return text[:end]
	}
	return ""
}

// isCheck accepts a statement in a block that asserts something or starts a test.
func isCheck(n *code.Node) bool {
	if !n.Parent.Is("block", "statement_block", "program") {
		return false
	}
	// Where a failure is expected or caught, one more would hide what follows it.
	if guard := n.Within("try_statement", "with_statement"); guard != nil && (guard.Is("try_statement") || hasAny(guard.Children[1].Text, "aises", "suppress")) {
		return false
	}
	callee := calleeName(n)
	first, _, _ := strings.Cut(callee, ".")
	if oneOf(callee, "assert.expect assert.plan") { // these say how many assertions are enough
		return false
	}
	return n.Is("assert_statement") || hasPrefix(callee, "assert", "self.assert", "require.", "Assert.", "Assertions.") ||
		oneOf(first, "it test describe expectTypeOf") && !hasAny(callee, ".before", ".after", ".use", ".extend", ".configure", ".set", ".skip", ".fixme", ".fail") ||
		oneOf(callee, "t.Run expect expect.soft expect.poll expect.element expect.hasAssertions")
}

func (a *additions) allowsGo(n *code.Node) bool {
	switch n.Type {
	case "import_declaration", "import_spec":
		return a.newFile || !hasAny(n.Text, `_ "`, `. "`)
	case "function_declaration":
		name := n.Child("name").Text
		return a.isNew(name) && !oneOf(name, "init TestMain append cap clear close copy delete len make max min new panic recover")
	case "method_declaration":
		receiver := strings.Fields(strings.Trim(n.Child("receiver").Text, "()"))
		return strings.HasPrefix(n.Child("name").Text, "Test") || len(receiver) > 0 && a.declares(n.Parent, strings.TrimPrefix(receiver[len(receiver)-1], "*"))
	case "type_declaration", "const_declaration", "var_declaration":
		return n.Parent.Is("source_file") && !holds(n, "call_expression") && a.allNew(n, "type_spec", "type_alias", "const_spec", "var_spec")
	case "literal_element", "keyed_element":
		return isTestTable(n.Parent.Parent)
	}
	return false
}

// declares reports whether a type is new and belongs to the test file. A method
// on any other type could change which interfaces the product's types satisfy.
func (a *additions) declares(file *code.Node, name string) bool {
	return a.isNew(name) && strings.Contains(file.Text, "\ntype "+name+" ")
}

// allNew reports whether the declarations of the given types under n bind only new names.
func (a *additions) allNew(n *code.Node, declarations ...string) bool {
	ok := true
	n.Walk(func(c *code.Node) bool {
		if c.Field == "name" && c.Parent.Is(declarations...) {
			ok = ok && (c.Is("identifier", "type_identifier") && a.isNew(c.Text) || a.newFile)
		}
		return c.Parent == nil || !c.Parent.Is(declarations...) || c == n
	})
	return ok
}

func (a *additions) allowsPython(n *code.Node) bool {
	inModule := n.Parent.Is("module")
	switch {
	case n.Is("import_statement", "import_from_statement"):
		return inModule && (a.newFile || !holds(n, "wildcard_import") && !slices.ContainsFunc(boundBy(n), func(name string) bool { return !a.isNew(name) }))
	case n.Is("future_import_statement"):
		return a.newFile
	case n.Field == "name" && n.Parent.Is("import_from_statement"):
		return a.isNew(importedName(n))
	case n.Is("decorated_definition", "function_definition", "class_definition"):
		name := boundBy(n)[0]
		if !inModule { // a method that is no test may override one of the framework's
			return n.Parent.Parent.Is("class_definition") && strings.HasPrefix(name, "test") && a.isNew(name) && !maySwitchOff(n)
		}
		return a.isNew(name) && (a.newFile || !hasPrefix(strings.ToLower(name), "setup", "teardown", "pytest_", "load_tests"))
	case n.Is("expression_statement"):
		target := n.Children[0].Child("left")
		return inModule && n.Children[0].Is("assignment") && target.Is("identifier") && a.isNew(target.Text) && !holds(n, "call") &&
			!hasPrefix(target.Text, "pytest", "__")
	case n.Is("if_statement"):
		return a.newFile && strings.HasPrefix(n.Child("condition").Text, "__name__ ==")
	}
	return n.Parent.Is("list") && strings.HasSuffix(n.Parent.Parent.Parent.Child("function").Source(), ".parametrize") && n.Parent.Sibling(-1).Is(",")
}

func (a *additions) allowsJava(n *code.Node) bool {
	modifiers := n.ChildOfType("modifiers").Source()
	switch n.Type {
	case "import_declaration":
		name := strings.TrimSuffix(n.Text[strings.LastIndexByte(n.Text, '.')+1:], ";")
		return a.isNew(name)
	case "method_declaration":
		isHelper := hasAny(modifiers, "private", "static") && !strings.Contains(modifiers, "@")
		return a.isNew(n.Child("name").Text) && (isHelper || isJavaTest(modifiers) && !maySwitchOff(n))
	case "class_declaration":
		return a.isNew(n.Child("name").Text)
	}
	return false
}

func isJavaTest(text string) bool {
	return hasAny(text, "@Test", "@ParameterizedTest", "@RepeatedTest")
}

func (a *additions) allowsScript(n *code.Node) bool {
	if n.Is("import_specifier") {
		return a.isNew(importedName(n))
	}
	switch {
	case !n.Parent.Is("program"):
		return false
	case n.Is("import_statement"):
		clause := n.ChildOfType("import_clause")
		for name := range words(clause.Source()) {
			if !a.isNew(name) {
				return false
			}
		}
		return clause != nil || a.newFile
	case n.Is("function_declaration"):
		return a.isNew(n.Child("name").Text)
	case n.Is("lexical_declaration"):
		return a.allNew(n, "variable_declarator") && (a.newFile || !callsAsItLoads(n))
	}
	return a.newFile && (n.Text == `"use strict";` || n.Text == `'use strict';` || oneOf(calleeName(n), "beforeEach afterEach beforeAll afterAll vi.mock jest.mock"))
}

// callsAsItLoads reports whether a declaration makes a call other than require, such as
// one that installs a mock.
func callsAsItLoads(declaration *code.Node) (calls bool) {
	declaration.Walk(func(n *code.Node) bool {
		calls = calls || n.Is("call_expression") && n.Child("function").Source() != "require"
		return !calls && !n.Is("arrow_function", "function_expression")
	})
	return calls
}

// allowsRust accepts items that only tests compile.
func (a *additions) allowsRust(n *code.Node) bool {
	if !a.isTest && !code.InRustTest(n) {
		return false
	}
	switch n.Type {
	case "function_item", "mod_item", "struct_item", "const_item":
		return a.isNew(n.Child("name").Text) && !n.Parent.Parent.Is("impl_item")
	case "use_declaration":
		return a.newFile || !strings.Contains(n.Text, "*") && !slices.ContainsFunc(usedNames(n.Text), func(name string) bool { return !a.isNew(name) })
	case "expression_statement":
		return hasPrefix(n.Text, "assert!", "assert_eq!", "assert_ne!") &&
			!slices.ContainsFunc(code.Attributes(n.Within("function_item", "source_file")), expectsPanic)
	}
	return false
}

func expectsPanic(attribute *code.Node) bool { return strings.Contains(attribute.Text, "should_panic") }

// usedNames returns the names that a Rust use binds.
func usedNames(use string) (names []string) {
	for item := range strings.SplitSeq(use, ",") {
		if item = strings.Trim(item, "}; \t\r\n"); item != "" {
			names = append(names, item[strings.LastIndexAny(item, ":{ \n")+1:])
		}
	}
	return names
}

// addsATest tells a test from the imports and helpers that came with it.
func addsATest(lang code.Language, n *code.Node) bool {
	name := n.Child("name").Source()
	switch lang {
	case code.Go:
		return isCheck(n) || n.Parent.Is("literal_value") || hasPrefix(name, "Test", "Benchmark", "Fuzz", "Example")
	case code.Python:
		return isCheck(n) || n.Parent.Is("list") || strings.Contains(n.Text, "def test")
	case code.Rust:
		return n.Is("expression_statement") || n.Is("function_item", "mod_item") && code.InRustTest(n)
	case code.Java:
		return isCheck(n) || isJavaTest(n.Text)
	}
	return isCheck(n)
}
