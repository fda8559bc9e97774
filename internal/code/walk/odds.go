package walk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// AtOdds reports whether a world's facts could not hold in a real program: one is impossible, or two
// deny each other though they were drawn for separate inputs.
func (w *World) AtOdds() bool {
	return slices.ContainsFunc(w.Facts, func(f Fact) bool { return f.isImpossible() || slices.ContainsFunc(w.Facts, f.denies) })
}

// isImpossible reports whether a fact has Python's self, a sentinel error, a setting with a default, an opened resource or a position be null,
// a resource be falsy, or a call of the library give a number that it never does.
func (f Fact) isImpossible() bool {
	switch v := f.value; {
	case v.kind == null:
		return f.Label == "self" && v.str == "None" || sentinel().MatchString(f.Label) || defaulted().MatchString(f.Label) || opener().MatchString(f.Label) || finder().MatchString(f.Label)
	case v.kind == falsy:
		return opener().MatchString(f.Label)
	case v.kind != number || !strings.HasSuffix(f.Label, ")"):
		return false
	default:
		return v.num < 0 && finder().MatchString(f.Label) || max(v.num, -v.num) > 1 && signer().MatchString(f.Label)
	}
}

var (
	// finder matches Python's search that gives a position or else raises.
	finder = lazy.Regexp(`\.index\([^()]+\)$`)
	// signer matches the calls that give -1, 0 or 1.
	signer = lazy.Regexp(`(\.(Cmp|Sign|signum)|\b(strings|bytes|cmp|slices)\.Compare)\([^()]*\)$`)
)

// opener matches a call that gives a resource or else fails.
var opener = lazy.Regexp(`(^|\.)(open|connect|launch|new(Buffered|Input|Output)\w+)\([^()]*\)$`)

// defaulted matches a look-up with a literal default, in a table that holds only texts.
var defaulted = lazy.Regexp(`\b((environ|headers)\.get|getenv|getProperty)\([^,()]+, ["'\d][^()]*\)$`)

// denies reports whether f rules out that other is true.
func (f Fact) denies(other Fact) bool {
	// Items that are held against two other values say something about those.
	if f.Item > 0 && other.Item > 0 && f.dom != other.dom && strings.Contains(f.Label, " ==") && strings.Contains(other.Label, " ==") {
		return true
	}
	// One value that is held against two constants says something about their order.
	if a, b := strings.Split(f.Label, " "+orderMark+" "), strings.Split(other.Label, " "+orderMark+" "); len(a) == 2 && f.Label != other.Label && len(b) == 2 &&
		(slices.Contains(b, a[0]) && ir.IsVariable(code.LastName(a[0])) || slices.Contains(b, a[1]) && ir.IsVariable(code.LastName(a[1]))) {
		return true
	}
	// An item that is picked by its position is one of those that a loop goes through.
	if list, _, isItem := strings.Cut(other.origin, "⟨"); isItem && f.Item == 0 && !other.IsOfRound() && strings.HasPrefix(f.origin, list+"[") {
		return true
	}
	if f.affirms() && f.sharesPath(other) {
		test, _ := f.askedOfPath()
		otherTest, _ := other.askedOfPath()
		return test != "e" && other.affirms() == (otherTest != "e")
	}
	if f.affirms() && other.affirms() && (f.namesAnother(other) || f.equalsAnother(other)) || f.isAlsoLike(other) || f.rulesOutKind(other) {
		return true
	}
	// What is asked of a text or a number follows from its value.
	if f.IsScalar() && (strings.HasPrefix(other.Label, f.Label+".") || strings.HasPrefix(other.Label, f.Label+"[") || strings.HasPrefix(other.Label, f.Label+" as ") || strings.HasSuffix(other.Label, " in "+f.Label)) {
		return true
	}
	if test, ofIt := strings.CutSuffix(other.Label, "("+f.Label+")"); f.value.kind == number && ofIt && strings.EqualFold(code.LastName(test), "isNaN") {
		return other.affirms()
	}
	// What is the same is equal.
	if a, b, isTest := strings.Cut(other.Label, " == "); isTest && (f.Label == a+" === "+b || f.Label == a+" is "+b) {
		return f.affirms() && !other.affirms()
	}
	return f.predates(other) || f.rulesOutTaking(other) || f.rulesOutSize(other) || f.rulesOutMismatch(other) ||
		f.rulesOutStatus(other) || f.rulesOutEntry(other) || f.rulesOutSearch(other) || other.affirms() && f.rulesOutTest(other) || f.rulesOutLonger(other) || f.rulesOutUse(other)
}

// equalsAnother reports whether two facts hold one thing against two constants of one type, such as Mode.A and Mode.B.
func (f Fact) equalsAnother(other Fact) bool {
	name, otherName := code.LastName(f.Label), code.LastName(other.Label)
	start := strings.TrimSuffix(f.Label, name)
	_, owner, isTest := strings.Cut(strings.Replace(start, " is ", "== ", 1), "== ")
	return isTest && name != otherName && other.Label == start+otherName && !ir.IsVariable(strings.TrimSuffix(owner, ".")) && !ir.IsVariable(name) && !ir.IsVariable(otherName)
}

// rulesOutKind reports whether other names the class of something that f gives a plain value, or the typeof of one.
func (f Fact) rulesOutKind(other Fact) bool {
	subject, isTypeOf := strings.CutPrefix(f.Label, "typeof ")
	isPlain := isTypeOf && f.value.kind == text && f.value.str != "object" && f.value.str != "function"
	return other.isKindOf(f) && f.value.kind < present || isPlain && other.isKindOf(Fact{Label: subject})
}

// predates reports whether f was drawn as Some(_) before the code showed what that holds, which other then says apart from it.
func (f Fact) predates(other Fact) bool {
	return f.value.kind == variant && other.dom == f.dom.item && other.IsScalar() && strings.HasPrefix(other.origin, f.origin)
}

// rulesOutTaking reports whether f says what an Option holds, and other that something else is taken from it.
func (f Fact) rulesOutTaking(other Fact) bool {
	return f.value.kind == variant && other.Label == f.Label+".take()" && other.Claim != f.Claim
}

// rulesOutSize reports whether f gives a length, and other denies what follows from that.
func (f Fact) rulesOutSize(other Fact) bool {
	switch {
	case f.value.kind != sized:
		return false
	case other.value.kind == sized && (strings.HasPrefix(other.Label, f.Label+".encode(") || strings.HasPrefix(other.Label, f.Label+".getBytes(")):
		return other.value.num < f.value.num || other.value.num > 4*f.value.num // a character takes one to four bytes
	case other.Label == f.Label+".size":
		return other.value.num != f.value.num
	}
	return other.Label == "Array.isArray("+f.Label+")" && !other.affirms()
}

// rulesOutMismatch reports whether f has a Go error be a sentinel, and other has errors.Is deny that.
func (f Fact) rulesOutMismatch(other Fact) bool {
	return f.value.kind == variant && other.value.kind == boolean && !other.affirms() && other.Label == "errors.Is("+f.Label+", "+f.value.str+")"
}

// rulesOutLonger reports whether f has something not start with a text, and other with a longer form of it.
func (f Fact) rulesOutLonger(other Fact) bool {
	if f.value.kind != boolean || f.affirms() || !other.affirms() || !strings.Contains(f.Label, ".match") && !strings.Contains(f.Label, ".startsWith") {
		return false
	}
	a, b := matchOf().FindStringSubmatch(f.Label), matchOf().FindStringSubmatch(other.Label)
	callee, _, _ := strings.Cut(f.Label, "(")
	return a != nil && b != nil && a[2] != "" && strings.HasPrefix(other.Label, callee+"(") && strings.ContainsAny(f.Label, `"'`) && strings.HasPrefix(b[2], a[2])
}

// rulesOutStatus reports whether f says that a response is ok or is not, and other gives it a status that says otherwise.
func (f Fact) rulesOutStatus(other Fact) bool {
	response, asks := strings.CutSuffix(f.Label, ".ok")
	if !asks || other.value.kind != number || !strings.HasPrefix(other.Label, response+".status") {
		return false
	}
	status := other.value.num // libraries differ on whether a redirect is ok
	return f.affirms() && (status < 200 || status >= 300) || !f.affirms() && status >= 200 && status < 400
}

var asksForKey = lazy.Regexp(`^(.+)\.(?:has|containsKey|contains_key)\((.+)\)$`)

// rulesOutEntry reports whether f says that a map lacks a key, and other that get or put finds something under it.
func (f Fact) rulesOutEntry(other Fact) bool {
	if f.value.kind != boolean || f.affirms() || !strings.Contains(other.Label, ".get(") && !strings.Contains(other.Label, ".put(") || other.Item != f.Item {
		return false
	}
	label, _, _ := strings.Cut(f.Label, "⟨")
	key, object, _ := strings.Cut(label, " in ")
	if parts := asksForKey().FindStringSubmatch(label); parts != nil {
		object, key = parts[1], parts[2]
	}
	isOfKey := strings.HasPrefix(other.Label, object+".get("+key+")") && !strings.Contains(other.Label, ").") || strings.HasPrefix(other.Label, object+".put("+key+", ")
	return isOfKey && other.value.kind != null && other.value.kind != falsy && other.value.str != "None"
}

// rulesOutUse reports whether f says that hasX() is false, and other speaks of what x() or getX() gives.
func (f Fact) rulesOutUse(other Fact) bool {
	if f.value.kind != boolean || f.affirms() || !strings.Contains(f.Label, "has") || other.Item != f.Item {
		return false
	}
	label, _, _ := strings.Cut(f.Label, "⟨")
	name, asks := strings.CutPrefix(code.LastName(strings.TrimSuffix(label, "()")), "has")
	return asks && len(name) > 1 && other.Label != f.Label && (Mentions(other.origin, strings.ToLower(name[:1])+name[1:]) || Mentions(other.origin, "get"+name))
}

// rulesOutTest reports whether f keeps a test of a type or a key from holding.
func (f Fact) rulesOutTest(other Fact) bool {
	for _, test := range []string{" instanceof ", ", "} {
		if subject, _, ok := strings.Cut(f.Label, test); ok && f.affirms() && f.Label != other.Label && (test != ", " || strings.HasPrefix(subject, "isinstance(")) &&
			strings.HasPrefix(other.Label, subject+test) && (test != ", " || !mayOverlap(f.Label[len(subject+test):], other.Label[len(subject+test):])) {
			return true // one thing is seldom of two types
		}
	}
	if subject, isKind := strings.CutSuffix(f.Label, kindMark); isKind && f.value.kind == variant {
		return strings.HasPrefix(other.Label, "inspect.is") && strings.HasSuffix(other.Label, "("+subject+")")
	}
	isObject := func(subject string) bool {
		return other.Label == "Array.isArray("+subject+")" || strings.HasPrefix(other.Label, subject+" instanceof ")
	}
	if subject, ok := strings.CutPrefix(f.Label, "typeof "); ok && f.value.kind == text {
		return f.value.str != "object" && f.value.str != "function" && isObject(subject)
	}
	if f.value.kind == null {
		return isObject(f.Label) || strings.HasPrefix(other.Label, "hasattr("+f.Label+",") || strings.HasPrefix(other.Label, "callable("+f.Label+")")
	}
	if f.value.kind != boolean || f.value.num != 0 {
		return false
	}
	if subject, isAnyError := strings.CutSuffix(f.Label, " instanceof Error"); isAnyError {
		return strings.HasPrefix(other.Label, subject+" instanceof ") && strings.HasSuffix(other.Label, "Error")
	}
	if call, types, ok := strings.Cut(f.Label, ", "); ok && strings.HasPrefix(call, "isinstance(") {
		within, same := strings.CutPrefix(other.Label, call+", ")
		return same && !slices.ContainsFunc(typeNames(within), func(t string) bool { return !Mentions(types, t) && !takesIn(types, t) })
	}
	key, object, ok := strings.Cut(f.Label, " in ")
	name, _ := strconv.Unquote(strings.ReplaceAll(key, "'", `"`))
	return ok && (other.Label == object+"["+key+"]" || other.Label == object+"."+name)
}

// rulesOutSearch reports whether f gives a length that leaves no room for the item,
// or the position, that other speaks of.
func (f Fact) rulesOutSearch(other Fact) bool {
	if f.value.kind != sized && f.value.kind != list {
		return false
	}
	size := max(f.value.num, float64(len(f.value.items())))
	asks := func(methods ...string) bool {
		return slices.ContainsFunc(methods, func(name string) bool { return strings.HasPrefix(other.Label, f.Label+"."+name+"(") })
	}
	return size == 0 && (strings.Contains(" "+other.Label, " "+f.Label+"[") || asks("includes", "contains") && other.affirms()) ||
		asks("indexOf", "lastIndexOf") && other.value.kind == number && other.value.num >= size
}

// MeasuresFalsy reports whether a trace, which may be nil, gets past taking the length of a value
// that is only said to be falsy. That could be a None, which has no length.
func (t *Trace) MeasuresFalsy() bool {
	return t != nil && slices.ContainsFunc(t.Facts, func(f Fact) bool {
		return f.value.kind == falsy && slices.ContainsFunc(t.Ran, func(event string) bool { return strings.Contains(event, "len("+f.Label+")") })
	})
}

var answersAbsence = lazy.Regexp(`\.(add|insert|isEmpty|is_empty)\(| not in `)

// FindsEntry reports whether a fact, if it is about a look into a set or a map, has something be there.
func (f Fact) FindsEntry() bool {
	switch v := f.value; v.kind {
	case boolean:
		return f.affirms() != answersAbsence().MatchString(f.Label)
	case null, falsy:
		return false
	case variant:
		return v.str != "None"
	default:
		return !f.IsBlank() && (v.kind != sized || v.num > 0)
	}
}

// affirms reports whether a fact says that its input is true or truthy.
func (f Fact) affirms() bool {
	return f.value.kind == truthy || f.value.kind == boolean && f.value.num != 0
}

// IsStrained reports whether a world has a position beyond a length, a start beyond an end,
// or a reader that stands at two different texts. Code may have to test for that, but seldom meets it.
func (w *World) IsStrained() bool {
	return slices.ContainsFunc(w.Facts, func(low Fact) bool {
		return low.value.kind == number && slices.ContainsFunc(w.Facts, low.exceeds) || low.affirms() && slices.ContainsFunc(w.Facts, low.rivals)
	})
}

var matchOf = lazy.Regexp(`^([\w.]+)\.(?:match|nameIs|startsWith)\w*\(['"]?([^'"]*)`)

// rivals reports whether two facts have one thing match two texts, of which neither starts the other.
func (f Fact) rivals(other Fact) bool {
	if !other.affirms() || f.Label == other.Label {
		return false
	}
	a, b := matchOf().FindStringSubmatch(f.Label), matchOf().FindStringSubmatch(other.Label)
	return a != nil && b != nil && a[1] == b[1] && !strings.HasPrefix(a[2], b[2]) && !strings.HasPrefix(b[2], a[2])
}

func (f Fact) exceeds(limit Fact) bool {
	if f.dom == limit.dom || f.dom.uses&limit.dom.uses&asPeer == 0 {
		return false
	}
	named := func(f Fact, words string) bool {
		return slices.ContainsFunc(nameWords(f.Label), func(word string) bool { return Mentions(words, word) })
	}
	const starts = "start begin from min lo low first"
	const positions = starts + " i j index idx pos position offset cursor end last"
	switch v := limit.value; v.kind {
	case sized, text:
		return named(f, positions) && f.value.num > max(v.num, float64(len(v.str)))
	case number:
		return f.value.num > v.num && (named(f, starts) && named(limit, "end to max hi high last") || named(f, positions) && named(limit, "len length size count"))
	}
	return false
}

// fileTest matches the call by which a library asks whether a path is there, or what it is.
var fileTest = lazy.Regexp(`(?i)\b(is_?file|is_?dir(?:ectory)?|exists)\(`)

// askedOfPath returns "f", "d" or "e" for a fact that says whether a path is a file, is a
// directory or exists, and the fact's label without that word. Of any other it returns "".
func (f Fact) askedOfPath() (test, path string) {
	at := fileTest().FindStringSubmatchIndex(f.Label)
	if at == nil || !strings.HasSuffix(f.Label, ")") {
		return "", ""
	}
	name := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(f.Label[at[2]:at[3]]), "is"), "_")
	return name[:1], f.Label[:at[2]] + f.Label[at[3]:]
}

// IsTiedTo reports whether two facts ask different things, and [World.AtOdds] knows all that ties the answers together.
func (f Fact) IsTiedTo(other Fact) bool { return f.sharesPath(other) || f.namesAnother(other) }

var asksForName = lazy.Regexp(`^([\w.]+[a-z]Is)\("([^"]+)"\)$`)

// namesAnother reports whether two facts ask if one thing has this name and that, as nameIs("a") and nameIs("b") do.
func (f Fact) namesAnother(other Fact) bool {
	if !strings.Contains(f.Label, `Is("`) {
		return false
	}
	a, b := asksForName().FindStringSubmatch(f.Label), asksForName().FindStringSubmatch(other.Label)
	return a != nil && b != nil && a[1] == b[1] && !strings.EqualFold(a[2], b[2])
}

// sharesPath reports whether two facts say different things of what one path is. A file is no
// directory, and both exist.
func (f Fact) sharesPath(other Fact) bool {
	test, path := f.askedOfPath()
	otherTest, otherPath := other.askedOfPath()
	return test != otherTest && path != "" && path == otherPath
}
