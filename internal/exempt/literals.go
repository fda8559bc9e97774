package exempt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

func isString(n *code.Node) bool {
	return n.Named && n.Is("string", "template_string", "interpreted_string_literal", "raw_string_literal", "string_literal")
}

// literal reduces a string to its content and the expressions in it. Of a
// message, only the placeholders stay.
func (r *reducer) literal(n *code.Node) *form {
	if r.isOwnVersion(n) {
		r.erase(version, n.Text)
		return &form{kind: "version"}
	}
	f, at, end := &form{kind: n.Type}, n.Start, n.End()
	requote := n.Is("string")
	switch {
	case requote && r.lang == code.Python:
		opening := n.Children[0]
		f.text = strings.Trim(strings.ToLower(opening.Text), `u"'`)
		at, end = opening.End(), n.Children[len(n.Children)-1].Start
		requote = !strings.Contains(f.text, "r")
		if n.Line != n.EndLine { // only triple quotes may span lines
			f.line = strings.ReplaceAll(opening.Text, "'", `"`)
		}
	case requote:
		at, end = at+1, end-1
		requote = !n.Parent.Is("jsx_attribute")
	}
	isMessage := r.isMessage(n)
	addText := func(text string) {
		if requote && strings.Contains(text, `\`) {
			text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`).Replace(text)
		}
		if isMessage {
			r.erase(wording, text)
			text = r.placeholdersIn(text)
		}
		f.parts = append(f.parts, &form{text: text})
	}
	for _, child := range n.Children {
		if child.Is("interpolation", "template_substitution") {
			addText(r.src[at:child.Start])
			f.parts = append(f.parts, r.reduce(child))
			at = child.End()
		}
	}
	addText(r.src[at:max(at, end)])
	if isMessage {
		f.kind = "message"
	}
	return f
}

// placeholder matches what a formatter fills in, and any stray sign of one.
var placeholder = lazy.Regexp(`%(\([^)]*\))?[-+# 0-9.*$\[\]]*.?|\{[^{}]*\}|[{}]`)

// placeholdersIn returns what a formatter acts on. To Java's MessageFormat, an apostrophe
// starts a quotation.
func (r *reducer) placeholdersIn(text string) string {
	found := placeholder().FindAllString(text, -1)
	if r.lang == code.Java && strings.Contains(text, "{0") {
		found = append(found, strings.Repeat("'", strings.Count(text, "'")))
	}
	return strings.Join(found, " ")
}

// isMessage reports whether a string is the text of a log line or an error.
// One word may be a code that a caller acts on, so it passes only if it is a
// plain word given to the standard library.
func (r *reducer) isMessage(n *code.Node) bool {
	callee := calleeOf(n)
	if callee == "" {
		return false
	}
	receiver, method := splitCallee(callee)
	if r.isTest || r.lang == code.Rust && code.InRustTest(n) {
		// An error that a test builds is usually what it expects.
		return r.lang == code.Go && oneOf(receiver, "t b tb") && oneOf(method, "Error Errorf Fatal Fatalf Log Logf")
	}
	content := strings.Trim(n.Text, "\"'`")
	if slices.ContainsFunc(r.sought, func(sought string) bool { return strings.Contains(strings.ToLower(content), sought) }) || isForAProgram(content) {
		return false
	}
	sentence := strings.Contains(strings.TrimSpace(content), " ")
	plainWord := content != "" && strings.Trim(content[1:], "abcdefghijklmnopqrstuvwxyz.:!") == ""
	if callee == rustErr {
		return sentence && !slices.ContainsFunc(r.compared, func(sought string) bool { return strings.Contains(n.Text, sought) })
	}
	if isLogger(receiver, method) || oneOf(callee, standardErrors) {
		return sentence || plainWord
	}
	return sentence && (oneOf(callee, errorWrappers) || oneOf(callee, errorsOfAValue) || oneOf(callee, errorStreams) || r.lang == code.Rust && oneOf(method, "expect context") ||
		r.lang != code.Go && isErrorType(method))
}

// isForAProgram recognises output that a script or a CI runner reads.
func isForAProgram(text string) bool {
	return oneOf(text, "true false") || strings.HasPrefix(text, "::")
}

const (
	standardErrors = `errors.New fmt.Errorf panic Error TypeError RangeError ValueError RuntimeError Exception
		NotImplementedError IllegalArgumentException IllegalStateException RuntimeException
		UnsupportedOperationException warnings.warn assert macro!`
	errorWrappers = `errors.Wrap errors.Wrapf errors.Errorf errors.WithMessage xerrors.New xerrors.Errorf`
	// These take a value or a status code first, which is no message even if it is a string.
	errorsOfAValue = `Objects.requireNonNull status.Error status.Errorf status.New status.Newf`
	// calleeOf names Go's and Python's printers only when they write to standard error.
	errorStreams = `System.err.println System.err.print System.err.printf fmt.Fprint fmt.Fprintf fmt.Fprintln print`
)

func isErrorType(name string) bool {
	return name != "" && name[0] < 'a' && name != "KeyError" &&
		(strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Warning"))
}

func isLogger(receiver, method string) bool {
	if oneOf(method, "Msg Msgf") { // zerolog names the level first, and the message last
		start, _, _ := strings.Cut(receiver, "(")
		receiver, method = splitCallee(start)
	}
	if at := strings.LastIndexByte(receiver, '('); at >= 0 && strings.HasSuffix(receiver[:at], ".getLogger") && strings.HasSuffix(receiver, ")") {
		receiver = "logger"
	}
	receiver = strings.ToLower(strings.Trim(receiver[strings.LastIndexByte(receiver, '.')+1:], "_#"))
	method = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimSuffix(method, "Context")), "ln"), "f")
	return (oneOf(receiver, "log slog klog glog logrus logging console") || strings.HasSuffix(receiver, "logger")) &&
		oneOf(method, "trace debug info warn warning error exception critical severe fine fatal panic print log")
}

func isMessageMacro(n *code.Node) bool {
	name := n.Child("macro").Source()
	return oneOf(name[strings.LastIndexByte(name, ':')+1:], "panic unreachable unimplemented todo anyhow bail trace debug info warn error eprintln")
}

// calleeOf names the call whose first text argument the string is, or is a
// piece of. It returns "" if there is none.
func calleeOf(n *code.Node) string {
	if isRustErr(n) {
		return rustErr
	}
	if tokens := n.Parent; tokens.Is("token_tree") {
		isError := tokens.Parent.Is("attribute") && strings.HasPrefix(tokens.Parent.Text, "error(")
		if n.Sibling(-1) == tokens.Children[0] && (isError || isMessageMacro(tokens.Parent)) || isAssertMessage(n) {
			return "macro!"
		}
		return ""
	}
	for whole := joinedInto(n); whole != nil; whole = joinedInto(n) {
		n = whole
	}
	if n.Parent.Is("assert_statement") && n.Sibling(-1).Is(",", ":") {
		return "assert"
	}
	if !n.Parent.Is("arguments", "argument_list") {
		return ""
	}
	call := n.Parent.Parent
	callee := calledBy(call)
	first := n.Sibling(-1).Is("(")
	second := n.Sibling(-1).Is(",") && n.Sibling(-1) == n.Parent.ChildOfType(",")
	if first && takesMessageFirst(callee, call) || second && takesMessageSecond(callee, n.Parent.Parts()[0].Text) {
		return callee
	}
	return ""
}

// calledBy returns the function, method, class or macro that a call names.
func calledBy(call *code.Node) string {
	if call.Is("method_invocation") {
		return call.Child("object").Source() + "." + call.Child("name").Source()
	}
	return cmp.Or(call.Child("function"), call.Child("constructor"), call.Child("type"), call.Child("macro")).Source()
}

func splitCallee(callee string) (receiver, method string) {
	method = code.LastName(callee)
	return strings.TrimRight(strings.TrimSuffix(callee, method), ".:"), strings.TrimSpace(method)
}

// streamOf returns the file that Python's print is given, or "".
func streamOf(call *code.Node) string {
	for _, argument := range call.Child("arguments").Parts() {
		if argument.Child("name").Source() == "file" {
			return argument.Child("value").Source()
		}
	}
	return ""
}

func takesMessageFirst(callee string, call *code.Node) bool {
	if callee == "print" {
		return streamOf(call) == "sys.stderr"
	}
	return !strings.HasPrefix(callee, "fmt.Fprint") && !oneOf(callee, errorsOfAValue)
}

// takesMessageSecond reports whether an error, value, stream, context, level or object
// of fields comes before a call's message.
func takesMessageSecond(callee, firstArgument string) bool {
	return oneOf(callee, errorWrappers) || oneOf(callee, errorsOfAValue) ||
		strings.HasPrefix(firstArgument, "{") && isLogger(splitCallee(callee)) ||
		strings.HasPrefix(callee, "fmt.Fprint") && firstArgument == "os.Stderr" ||
		strings.HasSuffix(callee, "Context") && !hasPrefix(firstArgument, `"`, "'", "`") ||
		strings.HasSuffix(callee, ".log") && hasPrefix(firstArgument, "Level.", "logging.")
}

// joinedInto returns the expression that builds a longer string from n, or nil.
func joinedInto(n *code.Node) *code.Node {
	parent := n.Parent
	operator := parent.Child("operator")
	switch {
	case parent.Is("concatenated_string", "parenthesized_expression"),
		parent.Is("binary_expression", "binary_operator") && (operator.Is("+") || operator.Is("%") && n.Field == "left"):
		return parent
	case parent.Is("attribute") && parent.Child("attribute").Source() == "format" && parent.Field == "function",
		parent.Is("argument_list") && n.Sibling(-1).Is("(") && oneOf(calledBy(parent.Parent), "String.format fmt.Sprintf"):
		return parent.Parent
	}
	return nil
}
