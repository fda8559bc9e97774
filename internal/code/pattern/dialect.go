package pattern

import "github.com/git-sphinx/git-sphinx/internal/code"

// A dialect is what one engine's syntax has beyond what all of them share.
type dialect struct {
	// escapes are the letters and digits that may follow a backslash, besides
	// those of \d, \s, \w, \b, their opposites, \t, \n, \r, \f and \x.
	escapes string
	// unescapable is the punctuation that is not itself after a backslash.
	unescapable string
	// flags may be set within the pattern. With leadingFlags, those that are not
	// limited to a group have to come first.
	flags        string
	leadingFlags bool
	// names are the ways to open a named group, after its "(?", and inNames is
	// what a name may hold besides letters and digits.
	names   []string
	inNames string
	// looseOpeners makes a { that opens no count a literal, and looseClosers a
	// lone } or ].
	looseOpeners, looseClosers bool
	// looseDash makes the dash of [\w-.] a literal.
	looseDash bool
	// operators have a meaning of their own within a class.
	operators []string
	// emptyClass makes [] match nothing and [^] anything.
	emptyClass bool
	// posixClasses allows [[:alpha:]], and posixProperties \p{Alpha}.
	posixClasses, posixProperties bool
	// openCount makes {,n} a count.
	openCount  bool
	lookaheads bool
	// noEmptyLine keeps a multiline ^ from matching the empty text.
	noEmptyLine bool
}

func dialectOf(lang code.Language) dialect {
	switch lang {
	case code.Go:
		return dialect{
			escapes: "Azpv0", flags: "ims", names: []string{"P<", "<"}, inNames: "_",
			looseOpeners: true, looseClosers: true, looseDash: true, operators: []string{"[:"}, posixClasses: true,
		}
	case code.Python:
		return dialect{
			escapes: "AZuv0", flags: "imsx", leadingFlags: true, names: []string{"P<"}, inNames: "_",
			looseOpeners: true, looseClosers: true, openCount: true, lookaheads: true,
		}
	case code.Java:
		return dialect{
			escapes: "AZzpu0", flags: "ims", names: []string{"<"}, looseClosers: true, looseDash: true,
			operators: []string{"[", "&&"}, posixProperties: true, lookaheads: true, noEmptyLine: true,
		}
	case code.Rust:
		return dialect{
			escapes: "Azpuv", unescapable: "<>", flags: "ims", names: []string{"P<", "<"}, inNames: "_",
			looseClosers: true, operators: []string{"[", "&&", "--", "~~"}, posixClasses: true,
		}
	}
	return dialect{
		escapes: "uv0", names: []string{"<"}, inNames: "_",
		looseOpeners: true, looseClosers: true, looseDash: true, emptyClass: true, lookaheads: true,
	}
}

// unicodeScript is JavaScript's dialect under the u flag.
func unicodeScript() dialect {
	return dialect{
		escapes: "puv", unescapable: " !\"#%&',-:;<=>@_`~", names: []string{"<"}, inNames: "_",
		emptyClass: true, lookaheads: true,
	}
}
