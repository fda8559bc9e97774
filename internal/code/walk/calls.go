package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

func (m *machine) call(n *ir.Node) value {
	if n == m.probe.Omitted {
		return m.eval(m.subjectOf(n))
	}
	calls := m.calls
	v := m.invoke(n)
	if m.calls == calls && !v.cut {
		m.watch(n, nil) // it was computed
	}
	return v
}

// subjectOf returns what a call of the library works on.
func (m *machine) subjectOf(call *ir.Node) *ir.Node {
	if s := m.substitutionOf(call); s != nil {
		return s.subject
	} else if callee := call.Kid(0); callee.Is(ir.Member) && m.dialect.functions[callee.Text] == "" {
		return callee.Kid(0)
	}
	return call.Kid(1)
}

func (m *machine) invoke(n *ir.Node) value {
	callee := n.Kid(0)
	name := callee.Source()
	if m.stops(name) {
		return m.control(&ir.Node{Kind: ir.Throw, Text: n.Text})
	}
	if m.asksForPanic(n) {
		return inputValue("‹recover()›", "recover()", 0)
	} else if MayNotReturn(m.scene.lang, callee) || unwrapsError(name) {
		m.refuse()
	}
	if m.dialect.floors && n.Milliseconds() > 0 && !m.shadowed(name) {
		return duration(float64(n.Milliseconds()))
	} else if m.isSeparator(n) {
		return m.separator()
	} else if u, ok := m.scene.tableUses[n]; ok {
		return m.onTable(n, u)
	} else if v, ok := m.build(n); ok {
		return v
	} else if s := m.searchOf(n); s != nil {
		return m.search(n, s)
	} else if s := m.substitutionOf(n); s != nil {
		return m.substitute(n, s)
	} else if v, ok := m.lookUp(n); ok {
		return v
	}
	if m.scene.optionals[n] {
		if v, ok := m.onOptional(n); ok {
			return v
		}
	}
	if helper, parameters := m.helperOf(n); helper != nil {
		return m.follow(n, helper, parameters)
	}
	m.validate(n)
	if op := m.dialect.functions[name]; op != "" && !m.shadowed(name) {
		return m.libraryCall(n, op)
	}
	if m.dialect.errors == byErrorValue && len(n.Kids) == 2 && isConversion(name) {
		return m.cast(n, m.eval(n.Kid(1)), name)
	}
	if !callee.Is(ir.Member) {
		return m.plainCall(n)
	}
	return m.methodCall(n)
}

func (m *machine) libraryCall(n *ir.Node, op string) value {
	if strings.HasPrefix(n.Kid(0).Text, "bytes.") {
		return m.bytesCall(n, op)
	}
	args := m.evalAll(n.Kids[1:])
	if v, ok := m.apply(n, op, args); ok {
		return v
	} else if op == "numberTest" && len(args) == 1 && m.canTestNumber(args[0]) {
		return m.lazily(n, func(use) value { return m.testNumber(n.Kid(0), args[0]) }, args[0])
	}
	v := m.opaque(n, value{}, args)
	isLost := (textOperations()[op].arity > 0 || Mentions("numberTest floor ceil trunc round power floatPower", op)) && slices.ContainsFunc(args, func(arg value) bool { return arg.kind == spoilt })
	if isLost || op == "append" || v.has(guessed) && op != "isError" && op != "hasattr" {
		v.in.flags |= beyond // anyone could work out that an invented result is false
	}
	return v
}

// scalarMethods are those of JavaScript's 0, "" and false, besides the operations on texts.
const scalarMethods = "toString valueOf toFixed toLocaleString localeCompare match matchAll normalize includes indexOf slice at concat"

// callsNothing reports whether JavaScript calls a method that is said to be falsy, or one that its falsy receiver cannot have.
func (m *machine) callsNothing(call *ir.Node, receiver value) bool {
	callee := call.Kid(0)
	if !m.dialect.script {
		return false
	} else if receiver.kind == hollow && !call.Optional {
		return textOperations()[m.dialect.methods[callee.Name]].arity == 0 && !Mentions(scalarMethods, callee.Name)
	}
	return slices.ContainsFunc(m.world.Facts, func(f Fact) bool { return f.value.kind == hollow && f.Label == callee.Text })
}

func (m *machine) methodCall(n *ir.Node) value {
	callee := n.Kid(0)
	if m.dialect.errors == byErrorValue {
		// A Go method may well accept a nil receiver.
		callee = &ir.Node{Kind: ir.Call, Kids: callee.Kids, Text: callee.Text, Line: callee.Line}
	}
	receiver, ok := m.object(callee)
	if !ok {
		return receiver
	}
	if m.callsNothing(n, receiver) {
		m.refuse()
	}
	if m.scene.asksIfThere(n) {
		if v, isThere := m.object(n); !isThere {
			return v
		}
	} else if n.Optional {
		m.skip(n)
	}
	if v, ok := m.applyClosure(n, receiver); ok {
		return v
	}
	if m.dialect.identity && callee.Name == "get" && len(n.Kids) == 2 && m.isWalked(receiver, n.Kid(1)) {
		return m.subscript(n, receiver)
	}
	args := m.evalAll(n.Kids[1:])
	if v, ok := m.knownGet(n, receiver, args); ok {
		return v
	} else if v, ok := m.fallBack(n, receiver, args); ok {
		return v
	} else if v, ok := m.orderInstants(n, receiver, args); ok {
		return v
	}
	m.takesItem(n, receiver, args)
	if op := m.dialect.methods[n.Kid(0).Name]; op != "" && (!receiver.has(constant) || receiver.in.literal != nil || op == "equals") {
		if v, ok := m.apply(n, op, append([]value{receiver}, args...)); ok {
			return v
		} else if receiver.kind == spoilt || textOperations()[op].arity > 0 && (receiver.has(constant) || receiver.yields == text) {
			return m.opaque(n, receiver, args).with(beyond) // it follows from a value that no premise gives
		}
	} else if textOperations()[op].arity > 0 && !receiver.has(foreign) {
		return m.opaque(n, receiver, args).with(beyond) // the file shows what the constant holds
	}
	return m.opaqueMethod(n, receiver, args)
}

// opaqueMethod calls a method that is not computed, and notes what its name says of the result.
func (m *machine) opaqueMethod(n *ir.Node, receiver value, args []value) value {
	callee, v := n.Kid(0), m.opaque(n, receiver, args)
	if callee.Name == "get" && m.dialect.floors && len(args) == 2 && n.Kid(2).Is(ir.String) && v.in != nil && m.domain(v.in).scalarUses() == 0 {
		m.domain(v.in).declare("str") // as its default is
	}
	if len(args) == 1 && v.in != nil && Mentions("os.getenv os.environ.get", callee.Text) && strings.HasPrefix(callee.Text, "os.") {
		m.domain(v.in).declare("str | None")
	}
	if n.Kid(0).Name == "slice" && len(args) == 2 && v.in != nil {
		return v.with(cropped)
	}
	if callee.Name == "get" && m.dialect.dynamic && m.hasStoredIn(receiver, args) || Mentions("padStart padEnd toFixed zfill rjust ljust random", n.Kid(0).Name) {
		return v.with(beyond)
	}
	return v
}

// validate gives a run up in which a call that is named as a check of its argument
// would not succeed, since a question assumes that it does.
func (m *machine) validate(call *ir.Node) {
	name, argument := call.Kid(0).Name, call.Kid(1)
	if !m.dialect.identity || !argument.Is(ir.Name) || call.Whole == "" {
		return
	}
	v := m.peek(m.variable(argument.Name))
	if v.kind == null && Mentions("notNull requireNonNull checkNotNull notEmpty notNullParam notEmptyParam", name) ||
		v.kind == text && v.str == "" && Mentions("notEmpty notEmptyParam", name) ||
		v.kind == boolean && v.num == 0 && Mentions("checkArgument checkState", name) {
		m.refuse()
	}
}

func (m *machine) plainCall(n *ir.Node) value {
	callee := n.Kid(0)
	if callee.Is(ir.Func) {
		m.refuse()
	} else if m.dialect.identity && callee.Is(ir.Name) {
		return m.opaque(n, value{}, m.evalAll(n.Kids[1:])) // Java's methods are not its variables
	}
	target, ok := m.object(n)
	if !ok {
		return target
	}
	args := m.evalAll(n.Kids[1:])
	if name := code.LastName(callee.Name); m.dialect.errors == byResult && callee.Is(ir.Name) && !ir.IsVariable(name) {
		return compound(variant, callee.Name, args...)
	}
	if m.dialect.errors == byErrorValue && callee.Name == "make" && !m.shadowed("make") {
		if slices.ContainsFunc(args, m.isNegative) {
			m.refuse()
		} else if n.Kid(2).Is(ir.Number) && n.Kid(2).Name == "0" && strings.HasPrefix(n.Kid(1).Text, "[]") {
			return compound(list, "")
		}
	}
	if m.dialect.errors == byErrorValue && len(args) > 0 && slices.Contains([]string{"delete", "copy", "clear"}, callee.Name) {
		m.disturb(args[0])
	}
	if callee.Is(ir.Name) {
		target = value{}
	}
	return m.opaque(n, target, args)
}

// shadowed reports whether the file gives another meaning to a library name.
func (m *machine) shadowed(path string) bool {
	root, _, _ := strings.Cut(path, ".")
	module := m.side.Globals[root].Kid(1)
	isRequired := module.Is(ir.Call) && module.Kid(0).Text == "require" && module.Kid(1).Is(ir.String) && strings.TrimPrefix(module.Kid(1).Name, "node:") == root
	return m.side.Bindings[root] > 0 && !isRequired
}

// isWatched reports whether code may hold the call that fails, or the one that is probed.
func (m *machine) isWatched(n *ir.Node) bool {
	failing, _, _ := strings.Cut(m.world.Failure.Call, "(")
	return Mentions(n.Text, code.LastName(failing)) || Mentions(n.Text, code.LastName(m.probe.Callee))
}

// opaque makes a call that is not computed. Its result is an input.
func (m *machine) opaque(n *ir.Node, receiver value, args []value) value {
	if v, ok := m.parsed(n, args); ok {
		return v
	}
	m.checkFold(n)
	label, origin := m.scene.labels[n], "‹"+calleeOf(n)
	instance, byValue := m.instanceLabel(n)
	if byValue {
		label = instance
	}
	m.watch(n, args)
	m.didCall(n, receiver, args)
	if receiver.in != nil {
		origin = m.within(receiver) + "." + n.Kid(0).Name
	} else if receiver.kind != spoilt {
		origin += receiver.origin()
	}
	v := inputValue("", label, 0)
	v.in.call = label
	if m.failed(receiver) || m.dialect.script && len(args) > 0 && needsObject().MatchString(n.Kid(0).Text) && m.peek(args[0]).kind == null {
		m.refuse()
	}
	if m.followsFromKnown(n, receiver, args) {
		v.in.flags |= beyond
	}
	for _, arg := range args {
		if byValue {
			origin += instance
		} else if !arg.hasIdentity() {
			origin += "(" + strconv.FormatUint(n.Sum, 36) + ")"
		} else {
			origin += "(" + arg.origin() + ")"
		}
		v.in.flags |= m.taint(arg)
		m.lend(arg)
	}
	if round := m.roundOf(n); round != "" {
		origin = "‹" + label + round
		v.in.flags |= m.poll(n)
	} else {
		origin += m.occasionOf(n)
	}
	v.in.origin = origin + "›"
	m.disturbOperands(n, receiver, args)
	if m.dialect.floors && !ir.IsVariable(code.LastName(calleeOf(n))) {
		v.in.flags |= made
	}
	if typ := ir.TypeMadeBy(n); typ != "" {
		m.domain(v.in).declare(typ)
	} else if m.dialect.floors && len(n.Kids) == 1 && n.Kid(0).Name == "keys" {
		m.domain(v.in).declare("set")
	}
	if m.isStillEmpty(receiver) {
		v.in.flags |= beyond
	} else if ir.IsEmpty(n) {
		v.in.flags |= empty
	}
	if m.side.Unawaited[n] {
		return m.promise(n, v)
	} else if makesError(n.Kid(0).Name) {
		v.in.call = ""
	} else if (!n.Kid(0).Is(ir.Member) || m.dialect.methods[n.Kid(0).Name] == "") && !m.isDependable(n) {
		m.attempt(n, label)
	}
	return v
}

// followsFromKnown reports whether a reader could work an opaque call's result out, so that no premise may give it.
func (m *machine) followsFromKnown(call *ir.Node, receiver value, args []value) bool {
	convertsNumber := m.dialect.floors && call.Kid(0).Text == "float" && len(args) == 1 && args[0].kind == number
	return receiver.known() && receiver.kind < present && !isIncidental(receiver) || receiver.has(beyond) || receiver.has(spelt) && !receiver.has(made) ||
		spellsDuration(call) || convertsNumber || m.isStale(receiver, call.Kid(0))
}

// rearranges matches the library's functions that change the order of the list that they are given.
var rearranges = lazy.Regexp(`^(sort\.\w+|slices\.(Sort\w*|Reverse)|(Collections|Arrays)\.(sort|reverse|shuffle|swap|rotate|fill)|random\.shuffle)$`)

// disturbOperands gives up on what an opaque call is likely to have changed in place.
func (m *machine) disturbOperands(call *ir.Node, receiver value, args []value) {
	callee := call.Kid(0)
	if ChangesState(callee) || m.statement != nil && !m.statement.Is(ir.Assign) && MainCall(m.statement) == call || receiver.kind == list {
		m.disturb(receiver)
		m.reassigned(callee, receiver)
	}
	if call.Whole != "" && len(args) > 1 && m.dialect.script && Mentions("assign define", firstWord(callee.Name)) ||
		len(args) > 0 && (m.dialect.floors && strings.HasPrefix(callee.Name, "heap") || call.Whole != "" && rearranges().MatchString(callee.Text)) {
		m.disturb(args[0])
	}
}

// occasionOf returns what tells a call's result from that of another like it, if the two could differ.
func (m *machine) occasionOf(call *ir.Node) string {
	switch callee := call.Kid(0); {
	case m.isQuery(call) && !m.scene.polls[call]:
		return "()"
	case ChangesState(callee) || m.scene.polls[call] || len(call.Kids) == 1 && !callee.Is(ir.Member):
		m.serial++
		return "#" + strconv.Itoa(m.serial)
	}
	return ""
}

// isDependable reports whether nobody would expect a call to fail. That takes in a
// getter whose result is only used within an expression.
func (m *machine) isDependable(call *ir.Node) bool {
	callee := call.Kid(0)
	if m.dialect.errors != byException || call.Awaited {
		return false
	}
	isGetter := len(call.Kids) == 1 && callee.Is(ir.Member) && m.arguments > 0
	return isGetter && m.world.Failure.Call != m.scene.labels[call] || slices.Contains(m.dialect.dependable, callee.Name) ||
		callee.Is(ir.Member) && slices.Contains(m.dialect.dependable, callee.Kid(0).Text+".")
}

// isIncidental reports whether a known value says little about its methods.
func isIncidental(v value) bool { return v.kind == variant && v.str != "None" && v.str != "Err" }

// reassigned gives up on a Rust or Go variable that a method may have written.
func (m *machine) reassigned(callee *ir.Node, receiver value) {
	if target := callee.Kid(0); callee.Is(ir.Member) && m.dialect.unsigned && receiver.in == nil && receiver.kind != spoilt {
		if target.Is(ir.Name) {
			m.bind(target.Name, value{}, false)
		} else if target.Is(ir.Member) {
			m.store(target, value{})
		}
	}
}

// taint says how far a call's result can be invented, given one argument.
func (m *machine) taint(arg value) flags {
	if arg.kind == unread && m.stated(arg.in) >= 0 {
		if f := m.world.Facts[m.stated(arg.in)]; f.value.scalar() {
			return guessed
		} else if f.value.kind == null || f.value.kind == list || f.value.kind == hollow || f.value.kind == copies {
			return beyond
		}
	}
	if m.failed(arg) || arg.in != nil && (arg.kind == null || arg.kind == list || arg.kind == hollow || arg.kind == copies) {
		return beyond
	}
	if arg.scalar() && (arg.in != nil || arg.derived) {
		return guessed
	}
	return 0
}

// disturbs reports whether evaluating n may change a value in place.
func (m *machine) disturbs(n *ir.Node) bool {
	for d := range ir.Own(n) {
		if d.Is(ir.Call) && (ChangesState(d.Kid(0)) || m.stops(d.Kid(0).Text)) {
			return true
		}
	}
	return false
}
