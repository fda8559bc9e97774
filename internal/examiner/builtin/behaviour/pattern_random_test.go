package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code/pattern"
)

// The pieces of random patterns. Every language gets all of them, so that what
// it lacks, or reads in its own way, has to be refused. The plain ones come first.
var (
	patternAtoms = [2]string{
		`a b c k s A Z 0 1 7 - _ @ : / , \. \d \d \w \w \s \D \W \S . \+ \\ \( \b`,
		`\B \A \z \Z ^ $ \- \/ \_ \< \> \# \& " ' # { } ] {} {a} \x41 \x2d \x{41} \u0061 \u{61} \055 \0 \1 \t \n \v \h \e \a \Q \E \R é ſ ` +
			`\p{L} \P{L} \p{Lu} \P{Ll} \p{N} \pL \p{Alpha} \p{Punct} \p{Lower} \p{XDigit} (?i) (?-i) (?s) (?m) (?x) (?U) (?#a) [] [^] []a] [^]a]`,
	}
	patternMembers = [2]string{
		`a-z a-f A-Z 0-9 1-5 a k s X _ . + @ / \d \w \s \- \.`,
		`- - -- & && ~~ || ^ [ \[ \] \\ \b \W \D \S [a] [^a] [:alpha:] [:upper:] [:^digit:] [:punct:] \p{L} \P{Lu} Z-a +-. !-~ \x20-\x2f ` +
			`\x00-\x1f \t-a \v-a \u0100-\u0200 é-ü z-a # $ { (`,
	}
	patternRepeats = [2]string{`* + + ? ? {2} {1,3} {2,} {0,2}`, `*? +? ?? {2,3}? *+ ++ ?+ {,2} {,} {0} {1} {3,1} {02} {2}{2} ** {5}`}
	patternGroups  = [2]string{`( ( (?:`, `(?<n> (?P<n> (?<a_b> (?i: (?-i: (?x: (?is: (?= (?! (?<= (?<! (?>`}
)

// A randomPattern is a pattern in pieces, and the way that it is written and used.
type randomPattern struct {
	ext    string
	pieces []string
	// flags and style choose among the language's flags and kinds of literal.
	flags, style int
	// how is the way that the code applies it, unless it is unused. If it is
	// inline, that is in the call that spells it out.
	how            pattern.Anchoring
	unused, inline bool
}

func oneOf[T any](rng *rand.Rand, items ...T) T { return items[rng.IntN(len(items))] }

func patternPiece(rng *rand.Rand, from [2]string) string {
	if rng.IntN(40) == 0 {
		return " "
	}
	return oneOf(rng, strings.Fields(from[oneOf(rng, 0, 0, 0, 0, 0, 1)])...)
}

func patternPieces(rng *rand.Rand, depth int) (pieces []string) {
	for range 1 + rng.IntN(4-depth) {
		switch kind := rng.IntN(10); {
		case kind < 3:
			pieces = append(pieces, oneOf(rng, "[", "[", "[^"))
			for range 1 + rng.IntN(3) {
				pieces = append(pieces, patternPiece(rng, patternMembers))
			}
			pieces = append(pieces, "]")
		case kind < 5 && depth < 2:
			pieces = slices.Concat(pieces, []string{patternPiece(rng, patternGroups)}, patternPieces(rng, depth+1))
			if rng.IntN(2) == 0 {
				pieces = slices.Concat(pieces, []string{"|"}, patternPieces(rng, depth+1))
			}
			pieces = append(pieces, ")")
		default:
			pieces = append(pieces, patternPiece(rng, patternAtoms))
		}
		if rng.IntN(2) == 0 {
			pieces = append(pieces, patternPiece(rng, patternRepeats))
		}
	}
	return pieces
}

func newRandomPattern(rng *rand.Rand, ext string) randomPattern {
	p := randomPattern{ext: ext, flags: rng.IntN(12), style: rng.IntN(4), pieces: []string{oneOf(rng, "", "^", "^", "(?i)")}}
	if rng.IntN(6) == 0 {
		p.pieces = slices.Concat([]string{"^", oneOf(rng, "(?=", "(?!", "(?=.*", "(?!.*")}, patternPieces(rng, 2), []string{")"})
	}
	p.pieces = slices.Concat(p.pieces, patternPieces(rng, 0), []string{oneOf(rng, "", "$", "$", "|x")})
	if ext == "py" || ext == "java" {
		p.how, p.unused, p.inline = pattern.Anchoring(rng.IntN(3)), rng.IntN(3) == 0, rng.IntN(2) == 0
	}
	return p
}

func (p randomPattern) edited(rng *rand.Rand) randomPattern {
	p.pieces = slices.Clone(p.pieces)
	at, piece := rng.IntN(len(p.pieces)), patternPiece(rng, oneOf(rng, patternAtoms, patternMembers, patternRepeats))
	switch kind := rng.IntN(8); {
	case kind == 0:
		p.flags = rng.IntN(12)
	case kind == 1 && p.inline:
		p.how = (p.how + 1) % 3
	case kind < 4:
		p.pieces = slices.Delete(p.pieces, at, at+1)
	case kind < 6:
		p.pieces = slices.Insert(p.pieces, at, piece)
	default:
		p.pieces[at] = piece
	}
	return p
}

// literal writes the pattern as one of the language's strings.
func (p randomPattern) literal() string {
	source := strings.Join(p.pieces, "")
	escaped := func(text string) string { return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"` }
	head, tail := escaped(strings.Join(p.pieces[:1], "")), escaped(strings.Join(p.pieces[1:], ""))
	plain := !strings.ContainsAny(source, `"'éſü`) && !strings.HasSuffix(source, `\`)
	// In a lax string, the language takes the backslashes first.
	lax := plain && !strings.Contains(source, `\x{`) && !strings.Contains(source, `\u{`)
	switch style := fmt.Sprint(p.ext, p.style); {
	case style == "go0" || style == "go1":
		return "`" + source + "`"
	case style == "go2" || style == "java0":
		return head + " + " + tail
	case style == "rs0" || style == "rs1":
		return `r#"` + source + `"#`
	case style == "py0" && plain:
		return oneOf(rand.New(rand.NewPCG(uint64(len(source)), 0)), "r", "R", "rb") + `"` + source + `"`
	case style == "py1":
		return head + " " + tail
	case (style == "py2" || style == "js2") && lax:
		return "'" + source + "'"
	}
	return escaped(source)
}

// arguments are the literal, what comes between, and the flags.
func (p randomPattern) arguments(between string) string {
	all := map[string][]string{
		"js": {`"i"`, `"u"`, `"iu"`, `"gm"`, `"s"`, `"y"`}, "py": {"re.I", "flags=re.X", "re.M | re.IGNORECASE", "re.S", "re.A | re.I"},
		"java": {"Pattern.CASE_INSENSITIVE", "Pattern.MULTILINE", "Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE", "Pattern.COMMENTS"},
	}[p.ext]
	if p.flags < len(all) {
		between += ", " + all[p.flags]
	}
	return p.literal() + between
}

// compiled is the expression that compiles the pattern.
func (p randomPattern) compiled() string {
	if source := strings.Join(p.pieces, ""); p.ext == "js" && p.style < 2 && source != "" && source[0] != '*' && !strings.Contains(source, "/") {
		return "/" + source + "/" + strings.Trim(strings.TrimPrefix(p.arguments(""), p.literal()), `, "`)
	}
	return fmt.Sprintf(map[string]string{
		"js": "new RegExp(%s)", "py": "re.compile(%s)", "go": "regexp.MustCompile(%s)", "java": "Pattern.compile(%s)", "rs": "Regex::new(%s).unwrap()",
	}[p.ext], p.arguments(""))
}

// file is a source file that holds the pattern.
func (p randomPattern) file() string {
	value, use := p.compiled(), ""
	if p.ext == "py" && !p.unused {
		method := [...]string{"search", "match", "fullmatch"}[p.how]
		if use = "p." + method + "(s)"; p.inline {
			value, use = "re."+method+"("+p.arguments(", s")+")", ""
		}
	}
	if p.ext == "java" && !p.unused {
		method := ".matcher(s)." + [...]string{"find", "lookingAt", "matches"}[p.how] + "()"
		if use = "boolean b = p" + method + ";"; p.inline {
			value, use = value+method, ""
		}
	}
	return fmt.Sprintf(map[string]string{
		"js": "const p = %s;\n%s", "py": "p = %s\n%s\n", "go": "package a\nvar p = %s\n%s",
		"java": "class A {\nObject p = %s;\n%s\n}\n", "rs": "fn f() {\nlet p = %s;\n%s}\n",
	}[p.ext], value, use)
}
