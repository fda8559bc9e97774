package walk

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

// The standard exceptions that are too rare to offer to a person, each with its base class.
const (
	rarePythonExceptions = `TimeoutError=OSError ConnectionError=OSError BrokenPipeError=ConnectionError ConnectionAbortedError=ConnectionError
		ConnectionRefusedError=ConnectionError ConnectionResetError=ConnectionError BlockingIOError=OSError ChildProcessError=OSError
		InterruptedError=OSError IsADirectoryError=OSError NotADirectoryError=OSError ProcessLookupError=OSError
		RecursionError=RuntimeError FloatingPointError=ArithmeticError UnicodeTranslateError=UnicodeError
		NameError=Exception UnboundLocalError=NameError SyntaxError=Exception IndentationError=SyntaxError TabError=IndentationError
		EOFError=Exception MemoryError=Exception BufferError=Exception ReferenceError=Exception SystemError=Exception StopAsyncIteration=Exception
		JSONDecodeError=ValueError asyncio.CancelledError=BaseException`
	rareJavaExceptions = `InterruptedIOException=IOException SocketTimeoutException=InterruptedIOException SocketException=IOException
		ConnectException=SocketException UnknownHostException=IOException MalformedURLException=IOException
		UnsupportedEncodingException=IOException CharacterCodingException=IOException FileSystemException=IOException
		NoSuchFileException=FileSystemException FileAlreadyExistsException=FileSystemException SSLException=IOException ZipException=IOException
		ArrayIndexOutOfBoundsException=IndexOutOfBoundsException StringIndexOutOfBoundsException=IndexOutOfBoundsException
		PatternSyntaxException=IllegalArgumentException UnsupportedCharsetException=IllegalArgumentException
		IllegalCharsetNameException=IllegalArgumentException InvalidPathException=IllegalArgumentException
		CancellationException=IllegalStateException NoSuchElementException=RuntimeException SecurityException=RuntimeException
		ConcurrentModificationException=RuntimeException ReflectiveOperationException=Exception ClassNotFoundException=ReflectiveOperationException
		NoSuchMethodException=ReflectiveOperationException NoSuchFieldException=ReflectiveOperationException
		IllegalAccessException=ReflectiveOperationException InstantiationException=ReflectiveOperationException
		InvocationTargetException=ReflectiveOperationException LinkageError=Error NoClassDefFoundError=LinkageError
		ArrayStoreException=RuntimeException EnumConstantNotPresentException=RuntimeException IllegalCallerException=RuntimeException
		IllegalMonitorStateException=RuntimeException NegativeArraySizeException=RuntimeException TypeNotPresentException=RuntimeException
		IllegalThreadStateException=IllegalArgumentException CloneNotSupportedException=Exception InternalError=VirtualMachineError
		ExceptionInInitializerError=LinkageError UnsatisfiedLinkError=LinkageError IncompatibleClassChangeError=LinkageError
		NoSuchMethodError=IncompatibleClassChangeError NoSuchFieldError=IncompatibleClassChangeError AbstractMethodError=IncompatibleClassChangeError`
)

// standardModules have exceptions of their own, whose bases only a table could tell.
const standardModules = "asyncio binascii builtins concurrent decimal http json queue re shutil socket ssl struct subprocess urllib java javax"

// parentOf returns the base class of a standard exception, or "" for any other.
func (m *machine) parentOf(class string) string {
	if m.shadowed(class) || m.side.Lineage.Declares(class) {
		return ""
	}
	return cmp.Or(m.dialect.parents[class], m.dialect.rareParents[class])
}

// isChecked reports whether a Java exception is known to be one that has to be declared.
func (m *machine) isChecked(class string) bool {
	return m.parentOf(class) != "" && !m.isA(class, "RuntimeException") && !m.isA(class, "Error") && class != "Exception"
}

// isUntabled reports whether an exception is, or derives from, a standard one whose base class is not known.
func (m *machine) isUntabled(class string) bool {
	return slices.ContainsFunc(m.side.foreignLine(class), func(foreign string) bool {
		return m.parentOf(foreign) == "" && Mentions(standardModules, m.moduleOf(foreign))
	})
}

// importLine matches Python's and Java's import of names. It captures the top module, and what has the names.
var importLine = lazy.Regexp(`(?m)^[ \t]*(?:from (\w+)[\w.]* import (\([^)]*|.*)|import (\w+)[\w.]*\.(\w+|\*);)`)

// moduleOf returns the top module that a class is taken from, or else a standard one that is imported whole, or "".
func (m *machine) moduleOf(class string) (whole string) {
	if module, _, isPath := strings.Cut(class, "."); isPath {
		return module
	}
	matches, known := m.scene.imports[m.side.File]
	if !known {
		matches = importLine().FindAllStringSubmatch(m.side.File.Text, -1)
		set(&m.scene.imports, m.side.File, matches)
	}
	for _, match := range matches {
		if module, names := match[1]+match[3], match[2]+match[4]; Mentions(names, class) {
			return module
		} else if names == "*" && Mentions(standardModules, module) {
			whole = module
		}
	}
	return whole
}

// Relatives returns failures of the same call with standard exceptions: the
// classes just above and below those that handlers name, and a few others.
func (s *Scene) Relatives(f Failure) (related []Failure) {
	if f.Raises == "" && f.Call != "" && s.dialect.unlikely != "" {
		return []Failure{{f.Call, s.dialect.everyday[0]}, {f.Call, s.dialect.unlikely}}
	} else if f.Raises == "" {
		return nil
	}
	if callee, _, _ := strings.Cut(f.Call, "("); slices.Contains(s.dialect.parsers, callee) {
		if s.dialect.floors {
			return []Failure{{f.Call, "TypeError"}, {f.Call, "ValueError"}}
		}
		return nil // it throws nothing else
	}
	named := func(class string) bool { return slices.Contains(s.Failures, Failure{f.Call, class}) }
	for _, class := range slices.Sorted(maps.Keys(s.dialect.parents)) {
		if parent := s.dialect.parents[class]; named(parent) || slices.Contains(s.dialect.everyday, class) {
			related = append(related, Failure{f.Call, class})
		} else if named(class) && s.dialect.parents[parent] != "" && parent != "Exception" {
			related = append(related, Failure{f.Call, parent})
		}
	}
	return related
}

// isA reports whether an exception is of a handler's type. Beyond the standard
// classes it knows only that types which one piece of code lists side by side
// are probably unrelated, and it states that.
func (m *machine) isA(raised, handler string) bool {
	if !m.isClass(handler) || raised != "" && raised != "?" && !className().MatchString(raised) {
		m.refuse()
	}
	aliases := m.dialect.aliases
	raised, handler = cmp.Or(aliases[raised], raised), cmp.Or(aliases[handler], handler)
	if raised == handler || m.catchesAll(handler) && handler != "Exception" {
		return true
	}
	if m.parentOf(raised) != "" && m.parentOf(handler) != "" {
		return m.dialect.isStandardKindOf(raised, handler)
	}
	if handler == "Exception" && slices.ContainsFunc(m.side.foreignLine(raised), m.dialect.escapesException) {
		m.refuse()
	} else if handler != "Exception" && m.derives(raised, handler) {
		return true
	} else if !slices.Contains(m.dialect.everyday, raised) && m.derives(handler, raised) {
		return false
	}
	isNamedSo := func(class string) bool { return strings.HasSuffix(class, "Exception") }
	if handler == "Exception" && (raised == "" || slices.ContainsFunc(m.side.foreignLine(raised), isNamedSo)) {
		return true
	}
	if handler == "Exception" && raised != "?" {
		m.note("`" + raised + "` is an `Exception`")
		return true
	}
	// A standard class derives from no other kind.
	if name := code.LastName(handler); slices.Contains(m.dialect.everyday, raised) && !ir.IsVariable(name) && name != strings.ToUpper(name) && m.parentOf(name) == "" {
		return false
	}
	if !m.scene.listsBoth(raised, handler) || m.isUntabled(raised) || m.isUntabled(handler) {
		m.refuse()
	}
	if anyPair(m.scene.handledClasses(), func(a, b string) bool { return m.side.Lineage.Declares(a) && m.dialect.derives(m.side, a, b) }) {
		m.note("exception classes are unrelated, unless stated or both are standard ones")
	} else {
		m.note("exception classes are unrelated, unless both are standard ones")
	}
	return false
}

// isStandardKindOf reports whether a class is another, or a standard exception that derives from it.
func (d *dialect) isStandardKindOf(class, base string) bool {
	for t := cmp.Or(d.aliases[class], class); t != ""; t = cmp.Or(d.parents[t], d.rareParents[t]) {
		if t == base {
			return true
		}
	}
	return false
}

// escapesException reports whether a class is a standard one that a handler of Exception lets pass, as
// asyncio's CancelledError is.
func (d *dialect) escapesException(class string) bool {
	return d.floors && code.LastName(class) == "CancelledError" || (d.isStandardKindOf(class, "BaseException") || d.isStandardKindOf(class, "Throwable")) && !d.isStandardKindOf(class, "Exception")
}

// handledClasses returns those that the handlers of either side name.
func (s *Scene) handledClasses() (classes []string) {
	for n := range ir.Own(slices.Concat(s.old.Statements(), s.now.Statements())...) {
		if n.Is(ir.Try) {
			classes = append(classes, handled(n)...)
		}
	}
	return classes
}

var className = lazy.Regexp(`^[\w$.]+$`)

// isClass reports whether what a handler names is one class. Python's may name a tuple of them, or be any expression.
func (m *machine) isClass(handler string) bool {
	if !m.dialect.floors {
		return true
	}
	isAssigned := m.side.Bound[handler] > 0 || m.side.Bindings[handler] > 0 && ir.Any(ir.Own(m.side.File), func(n *ir.Node) bool {
		return n.Is(ir.Assign) && n.Kid(0).Text == handler
	})
	return className().MatchString(handler) && !isAssigned && !strings.HasSuffix(handler, "Errors") && !strings.HasSuffix(handler, "Exceptions")
}

func (s *Scene) listsBoth(a, b string) bool {
	for _, side := range s.sides() {
		for n := range ir.Own(side.Code...) {
			if n.Is(ir.Try) && a != "" && slices.Contains(handled(n), a) && slices.Contains(handled(n), b) {
				return true
			}
		}
	}
	return false
}
