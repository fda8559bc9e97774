package walk

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
)

// errorStyle is how a language reports that a call failed.
type errorStyle uint8

const (
	byException errorStyle = iota
	byErrorValue
	byResult
)

// A dialect holds what differs between languages once they have one shape.
type dialect struct {
	booleans [2]string
	null     string
	errors   errorStyle
	// fails says that a call does.
	fails string
	// aList names the type that holds items by position.
	aList string
	// dynamic languages test any value for truth, and have one integer type.
	dynamic bool
	// script marks JavaScript's coercions, and its undefined.
	script bool
	// floors is set if division rounds down, and indexes can count from the end.
	floors bool
	// identity is set if == compares objects, strings among them, by address.
	identity bool
	// unsigned is set if a number of unknown type may have no sign.
	unsigned bool
	// counts is the unit of a text's length.
	counts unit
	// breaksSwitch is set if break leaves a switch and not the loop around it.
	breaksSwitch bool
	// functions and methods map a name to an operation of the library.
	// properties are the fields that hold a length.
	functions, methods, properties map[string]string
	// constants holds the values of the library's well-known numbers.
	constants map[string]string
	// searches lists the methods that ask whether a regular expression matches, and
	// substitutes is the one that replaces what it does.
	searches, substitutes string
	// throws and halts list the calls that never return.
	throws, halts []string
	// aborts lists those of well-known frameworks. A name proves nothing, so a question states that they do not.
	aborts []string
	// separators are the names of what stands between the parts of a path.
	separators []string
	// parsers read a whole number from a text.
	parsers []string
	// dependable lists the calls, and with a dot the modules, that nobody would
	// expect to fail.
	dependable []string
	// parents maps the standard exceptions to their base class, and rareParents those that are
	// never offered as a failure.
	parents, rareParents map[string]string
	// aliases maps their other names to those.
	aliases map[string]string
	// everyday lists those of them that any call might raise.
	everyday []string
	// unlikely is one that a handler of every ordinary exception lets through.
	unlikely string
}

// pairs reads a list of name=meaning.
func pairs(list string) map[string]string {
	m := map[string]string{}
	for pair := range strings.FieldsSeq(list) {
		name, meaning, _ := strings.Cut(pair, "=")
		m[name] = meaning
	}
	return m
}

var dialects = sync.OnceValue(func() map[code.Language]*dialect {
	script := scriptDialect()
	return map[code.Language]*dialect{
		code.Go: goDialect(), code.Python: pythonDialect(), code.Rust: rustDialect(), code.Java: javaDialect(),
		code.JavaScript: script, code.TypeScript: script, code.TSX: script,
	}
})

const goStatuses = `http.StatusContinue=100 http.StatusSwitchingProtocols=101 http.StatusOK=200 http.StatusCreated=201
	http.StatusAccepted=202 http.StatusNoContent=204 http.StatusMultipleChoices=300 http.StatusMovedPermanently=301
	http.StatusFound=302 http.StatusSeeOther=303 http.StatusNotModified=304 http.StatusTemporaryRedirect=307
	http.StatusPermanentRedirect=308 http.StatusBadRequest=400 http.StatusUnauthorized=401 http.StatusForbidden=403
	http.StatusNotFound=404 http.StatusRequestTimeout=408 http.StatusConflict=409 http.StatusTooManyRequests=429
	http.StatusInternalServerError=500 http.StatusNotImplemented=501 http.StatusBadGateway=502
	http.StatusServiceUnavailable=503 http.StatusGatewayTimeout=504`

func goDialect() *dialect {
	return &dialect{
		booleans: [2]string{"false", "true"}, null: "nil", errors: byErrorValue, fails: "returns an error", aList: "a slice",
		unsigned: true, breaksSwitch: true, searches: "MatchString", substitutes: "ReplaceAllString",
		functions: pairs(`len=len min=min max=max append=append math.Floor=floor math.Ceil=ceil math.Pow=floatPower
			filepath.Base=base path.Base=base filepath.Ext=extension path.Ext=extension
			filepath.Join=joinPath path.Join=joinPath filepath.Clean=cleanPath path.Clean=cleanPath filepath.IsAbs=isAbsolute path.IsAbs=isAbsolute
			strings.TrimSpace=trim strings.ToLower=lower strings.ToUpper=upper strings.EqualFold=equalFold
			strings.HasPrefix=hasPrefix strings.HasSuffix=hasSuffix strings.Contains=hasText strings.Index=indexText
			strings.TrimPrefix=trimPrefix strings.TrimSuffix=trimSuffix strings.Split=split strings.SplitN=split strings.Fields=fields
			strings.Trim=trimChars strings.TrimLeft=trimStartChars strings.TrimRight=trimEndChars
			strings.Cut=cut strings.CutPrefix=cutPrefix strings.CutSuffix=cutSuffix
			strings.ContainsAny=hasAny strings.IndexAny=indexAny strings.LastIndex=lastIndexText strings.Count=countText
			unicode.IsDigit=isDigit unicode.IsLetter=isLetter unicode.IsSpace=isSpace unicode.IsUpper=isUpper unicode.IsLower=isLower
			strings.ReplaceAll=replaceAll strings.Replace=replaceAll strings.Join=join strings.LastIndexByte=lastIndexText strings.IndexByte=indexText strings.IndexRune=indexText slices.Contains=contains
			bytes.TrimSpace=trim bytes.ToLower=lower bytes.HasPrefix=hasPrefix bytes.HasSuffix=hasSuffix bytes.Contains=hasText
			bytes.TrimPrefix=trimPrefix bytes.TrimSuffix=trimSuffix bytes.EqualFold=equalFold bytes.IndexByte=indexText
			unicode.ToLower=lowerChar unicode.ToUpper=upperChar strconv.Itoa=spellWhole fmt.Sprintf=sprintf errors.New=newError fmt.Errorf=newError errors.Is=isError errors.As=isError
			os.IsNotExist=isError os.IsExist=isError os.IsPermission=isError`),
		constants: pairs(goStatuses + ` math.MaxInt8=127 math.MaxUint8=255 math.MaxInt16=32767 math.MaxUint16=65535
			unicode.MaxASCII=127 unicode.MaxLatin1=255 utf8.RuneSelf=128 utf8.UTFMax=4`),
		separators: strings.Fields("string(filepath.Separator) string(os.PathSeparator)"),
		throws:     strings.Fields("panic log.Panic log.Panicf log.Panicln t.Fatal t.Fatalf t.FailNow t.Skip t.Skipf"),
		halts:      strings.Fields("os.Exit log.Fatal log.Fatalf log.Fatalln"),
	}
}

func pythonDialect() *dialect {
	return &dialect{
		booleans: [2]string{"False", "True"}, null: "None", fails: "raises", aList: "a list", dynamic: true, floors: true, counts: codePoints,
		searches: "search match fullmatch", substitutes: "sub",
		functions: pairs(`len=len min=min max=max abs=abs bool=truth int=int hasattr=hasattr range=range math.floor=floor math.ceil=ceil round=round pow=power os.path.basename=basename
			os.path.splitext=splitExtension os.path.join=appendPath os.path.normpath=cleanPath os.path.abspath=resolvePath os.path.isabs=isAbsolute
			cast=second t.cast=second typing.cast=second`),
		methods: pairs(`strip=trim lstrip=trimStart rstrip=trimEnd lower=lower upper=upper
			startswith=hasPrefix endswith=hasSuffix removeprefix=trimPrefix removesuffix=trimSuffix
			split=split rsplit=rsplit splitlines=splitLines partition=partition rpartition=rpartition casefold=lower
			isspace=allSpace isdigit=allDigits isalpha=allLetters isalnum=allAlphanumeric
			replace=replaceAll join=joinBy find=index rfind=lastIndex append=push rjust=padStart ljust=padEnd zfill=zeroFill`),
		dependable: strings.Fields("str repr type range cast exc_info hasattr callable print format _ logger. log. warnings."),
		parsers:    []string{"int"},
		separators: strings.Fields("os.sep os.path.sep"),
		aborts:     strings.Fields("abort flask.abort parser.error"),
		halts:      strings.Fields("sys.exit exit quit os._exit"),
		everyday:   strings.Fields("TypeError KeyError RuntimeError AttributeError"), unlikely: "KeyboardInterrupt",
		aliases: pairs(`IOError=OSError EnvironmentError=OSError WindowsError=OSError os.error=OSError socket.error=OSError select.error=OSError
			socket.timeout=TimeoutError json.decoder.JSONDecodeError=JSONDecodeError json.JSONDecodeError=JSONDecodeError`),
		rareParents: pairs(rarePythonExceptions),
		parents: pairs(`Exception=BaseException KeyboardInterrupt=BaseException SystemExit=BaseException
			GeneratorExit=BaseException ValueError=Exception TypeError=Exception LookupError=Exception
			KeyError=LookupError IndexError=LookupError AttributeError=Exception OSError=Exception
			RuntimeError=Exception NotImplementedError=RuntimeError StopIteration=Exception
			ImportError=Exception ModuleNotFoundError=ImportError AssertionError=Exception
			UnicodeError=ValueError UnicodeDecodeError=UnicodeError UnicodeEncodeError=UnicodeError
			FileNotFoundError=OSError FileExistsError=OSError PermissionError=OSError
			ArithmeticError=Exception OverflowError=ArithmeticError ZeroDivisionError=ArithmeticError`),
	}
}

func scriptDialect() *dialect {
	return &dialect{
		booleans: [2]string{"false", "true"}, null: "undefined", fails: "throws", aList: "an array",
		dynamic: true, script: true, counts: utf16Units, breaksSwitch: true, searches: "test", substitutes: "replace",
		functions: pairs(`Math.min=min Math.max=max Math.abs=abs Math.floor=floor Math.ceil=ceil Math.trunc=trunc Math.round=round Math.pow=power
			Boolean=truth Array.isArray=isArray Buffer.byteLength=recount
			path.join=normalizePath path.normalize=normalizePath path.resolve=resolvePath path.isAbsolute=isAbsolute
			Number.isFinite=numberTest Number.isInteger=numberTest Number.isSafeInteger=numberTest Number.isNaN=numberTest isNaN=numberTest isFinite=numberTest`),
		methods: pairs(`trim=trim trimStart=trimStart trimEnd=trimEnd trimLeft=trimStart trimRight=trimEnd toLowerCase=lower toUpperCase=upper
			startsWith=hasPrefix endsWith=hasSuffix includes=contains indexOf=index split=split
			lastIndexOf=lastIndex slice=substring substring=substring charAt=charAt replaceAll=replaceAll replace=replaceFirst toString=spellNumber join=join push=push
			padStart=padStart padEnd=padEnd`),
		dependable: strings.Fields("String toString get has console. Object. Math."),
		properties: pairs("length=len"),
		parsers:    strings.Fields("Number parseInt Number.parseInt"),
		separators: []string{"path.sep"},
		halts:      []string{"process.exit"},
		aborts:     []string{"notFound"},
	}
}

func rustDialect() *dialect {
	return &dialect{
		booleans: [2]string{"false", "true"}, errors: byResult, fails: "fails", aList: "a slice", unsigned: true,
		functions: pairs(`cmp::min=min cmp::max=max std::cmp::min=min std::cmp::max=max OsStr::new=sameText`),
		methods: pairs(`len=len is_empty=isEmpty trim=trim trim_start=trimStart trim_end=trimEnd
			to_lowercase=lower to_uppercase=upper to_ascii_lowercase=lower to_ascii_uppercase=upper
			starts_with=hasPrefix ends_with=hasSuffix contains=contains eq_ignore_ascii_case=equalFold
			trim_start_matches=trimPrefixes trim_end_matches=trimSuffixes split_once=splitAtFirst rsplit_once=splitAtLast
			replace=replaceAll replacen=replaceAll strip_prefix=stripPrefix strip_suffix=stripSuffix min=min max=max abs=abs push=push
			clamp=clamp div_ceil=divideUp pow=power floor=floor ceil=ceil or=or
			checked_sub=checkedSub checked_add=checkedAdd saturating_sub=saturatingSub
			is_ascii_digit=isDigit is_ascii_alphabetic=isLetter is_alphabetic=isLetter is_ascii_whitespace=isSpace is_whitespace=isSpace
			is_ascii_uppercase=isUpper is_uppercase=isUpper is_ascii_lowercase=isLower is_lowercase=isLower
			is_ascii_alphanumeric=isAlphanumeric is_alphanumeric=isAlphanumeric
			is_some=isSome is_none=isNone is_ok=isOk is_err=isErr ok=ok
			unwrap=unwrap expect=unwrap unwrap_or=unwrapOr ok_or=okOr ok_or_else=okOr
			map_err=mapErr context=okOr with_context=okOr
			as_ref=same as_deref=same as_str=same clone=same cloned=same copied=same to_owned=same to_string=sameText`),
		throws: strings.Fields("panic! unreachable! todo! unimplemented! bail! anyhow::bail!"),
		halts:  strings.Fields("process::exit std::process::exit"),
	}
}

func javaDialect() *dialect {
	return &dialect{
		booleans: [2]string{"false", "true"}, null: "null", fails: "throws", aList: "an array", identity: true, breaksSwitch: true,
		counts: utf16Units, searches: "find matches lookingAt", substitutes: "replaceAll",
		functions: pairs(`Math.min=min Math.max=max Math.abs=abs Math.floor=floor Math.ceil=ceil Math.pow=floatPower Objects.equals=equalsSafely
			Math.floorMod=floorMod Boolean.TRUE.equals=isTrue Boolean.parseBoolean=spellsTrue Boolean.getBoolean=retrieval
			Character.toLowerCase=lowerChar Character.toUpperCase=upperChar Character.isDigit=isDigit Character.isLetter=isLetter
			Character.isWhitespace=isSpace Character.isUpperCase=isUpper Character.isLowerCase=isLower Character.isLetterOrDigit=isAlphanumeric`),
		methods: pairs(`length=len size=len isEmpty=isEmpty trim=trim strip=trim toLowerCase=lower toUpperCase=upper
			startsWith=hasPrefix endsWith=hasSuffix contains=contains indexOf=index
			lastIndexOf=lastIndex substring=substring charAt=charAt isBlank=isBlank
			equals=equals equalsIgnoreCase=equalFold replace=replaceAll split=split
			orElse=open orElseGet=open orElseThrow=open`),
		constants: pairs(`Character.MIN_SURROGATE=55296 Character.MAX_SURROGATE=57343 Character.MIN_SUPPLEMENTARY_CODE_POINT=65536
			Character.MAX_CODE_POINT=1114111`),
		dependable: strings.Fields("toString toExternalForm getMessage getClass hashCode"),
		properties: pairs("length=len"),
		parsers:    strings.Fields("Integer.parseInt Long.parseLong"),
		halts:      []string{"System.exit"},
		everyday:   strings.Fields("NullPointerException IllegalStateException IllegalArgumentException"), unlikely: "OutOfMemoryError",
		rareParents: pairs(rareJavaExceptions),
		parents: pairs(`Exception=Throwable Error=Throwable AssertionError=Error RuntimeException=Exception
			IOException=Exception FileNotFoundException=IOException EOFException=IOException
			VirtualMachineError=Error OutOfMemoryError=VirtualMachineError StackOverflowError=VirtualMachineError
			InterruptedException=Exception UncheckedIOException=RuntimeException
			IllegalArgumentException=RuntimeException NumberFormatException=IllegalArgumentException
			IllegalStateException=RuntimeException NullPointerException=RuntimeException
			IndexOutOfBoundsException=RuntimeException ClassCastException=RuntimeException
			UnsupportedOperationException=RuntimeException ArithmeticException=RuntimeException`),
	}
}

// Stops reports whether a call of this name never returns.
func Stops(lang code.Language, callee string) bool {
	d := dialects()[lang]
	return slices.Contains(d.throws, callee) || slices.Contains(d.halts, callee)
}

// Evaluates reports whether a call of this name is computed and not assumed.
func Evaluates(lang code.Language, callee string) bool {
	d := dialects()[lang]
	name := code.LastName(callee)
	return d.functions[callee] != "" || callee != name && (d.methods[name] != "" || name != "" && name == d.substitutes)
}

// IsOpaque reports whether a call of this name is sure to be assumed, and to return.
func IsOpaque(lang code.Language, callee string) bool {
	name, converts := code.LastName(callee), lang == code.Go && isConversion(callee)
	return !converts && !Evaluates(lang, callee) && !Stops(lang, callee) && !Mentions(dialects()[lang].searches, name) && (lang != code.Rust || !takesClosure(name))
}

// isConversion reports whether a callee of Go's is a type that values are converted to.
func isConversion(callee string) bool {
	return parseType(callee).kind != spoilt || callee == "time.Duration"
}

// IsPredicate reports whether a node is a call of the library that answers yes or no.
func IsPredicate(lang code.Language, n *ir.Node) bool {
	callee := n.Kid(0)
	return n.Is(ir.Call) && (Mentions("contains hasText hasAny hasPrefix hasSuffix equalFold equals equalsSafely spellsTrue isAbsolute", Operation(lang, n)) ||
		lang.IsScript() && callee.Is(ir.Member) && callee.Name == "has")
}

// Operation names the operation of the library that a call or a field is, or returns "".
func Operation(lang code.Language, n *ir.Node) string {
	switch d, callee := dialects()[lang], n.Kid(0); {
	case n.Is(ir.Member):
		return d.properties[n.Name]
	case callee.Is(ir.Member):
		return cmp.Or(d.functions[callee.Text], d.methods[callee.Name])
	default:
		return d.functions[callee.Text]
	}
}

// IsLibraryFunction reports whether a callee is computed, and is no method.
func IsLibraryFunction(lang code.Language, callee string) bool {
	return dialects()[lang].functions[callee] != ""
}

// Raises reports whether a language has exceptions.
func Raises(lang code.Language) bool { return dialects()[lang].errors == byException }

// WorksOut reports whether a call of this name is computed, and takes more thought
// than reading a value off.
func WorksOut(lang code.Language, callee string) bool {
	d := dialects()[lang]
	op := cmp.Or(d.functions[callee], d.methods[code.LastName(callee)])
	return Evaluates(lang, callee) && !Mentions("len isEmpty truth equals same second isArray isSome isNone isOk isErr ok unwrap open isError newError charAt hasattr sprintf numberTest spellNumber spellWhole", op) &&
		(pathOperations[op] == nil || !strings.EqualFold(code.LastName(callee), "join"))
}
