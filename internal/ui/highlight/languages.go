package highlight

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// A language is as much of a syntax as colouring needs.
type language struct {
	// names are its extensions, whole file names and interpreters, in lower case.
	names           string
	keywords, types string
	// delimiters are tried in order, so the longer of two must come first.
	delimiters  []delimiter
	ignoresCase bool
	// keyed is set for a format of keys and values, whose keys are coloured.
	keyed bool

	words map[string]Class
}

const constants = "true false null nil none True False None NULL nullptr undefined NaN iota"

var languages = sync.OnceValue(func() map[string]*language {
	byName := map[string]*language{}
	for _, l := range slices.Concat(bracedLanguages(), scriptLanguages(), dataLanguages()) {
		l.words = map[string]Class{}
		for class, words := range map[Class]string{Constant: constants, Keyword: l.keywords, Type: l.types} {
			for word := range strings.FieldsSeq(words) {
				l.words[word] = class
			}
		}
		for name := range strings.FieldsSeq(l.names) {
			byName[name] = l
		}
	}
	return byName
})

// languageOf goes by a file's name, then its extension, then its "#!" line. It
// returns nil for an unknown language.
func languageOf(file, text string) *language {
	base := strings.ToLower(path.Base(file))
	names := []string{base, path.Ext(base)}
	if first, _, _ := strings.Cut(text[:min(len(text), 200)], "\n"); strings.HasPrefix(first, "#!") {
		for word := range strings.FieldsSeq(first) {
			names = append(names, "#!"+strings.TrimRight(path.Base(word), "0123456789."))
		}
	}
	for _, name := range names {
		if l := languages()[name]; l != nil {
			return l
		}
	}
	return nil
}

func comment(open string) delimiter { return delimiter{open: open, class: Comment} }

func blockComment(open, end string) delimiter {
	return delimiter{open: open, close: end, class: Comment, raw: true, multiline: true}
}

func quote(mark string) delimiter { return delimiter{open: mark, close: mark, class: String} }

func longQuote(mark string) delimiter {
	return delimiter{open: mark, close: mark, class: String, multiline: true}
}

func (d delimiter) unescaped() delimiter { d.raw = true; return d }

func (d delimiter) spaced() delimiter { d.afterSpace = true; return d }

func character() delimiter { return delimiter{open: "'", close: "'", class: String, character: true} }

// likeC returns C's comments, then more delimiters, then C's strings.
func likeC(more ...delimiter) []delimiter {
	return slices.Concat([]delimiter{comment("//"), blockComment("/*", "*/")}, more, []delimiter{quote(`"`), character()})
}

func bracedLanguages() []*language {
	const (
		flow    = "if else for while do switch case default break continue return "
		objects = flow + "class interface enum extends implements new this super try catch finally throw " +
			"public private protected static final abstract import "
		numbers = "void bool char short int long float double "
	)
	return []*language{
		{
			names: ".go", delimiters: likeC(longQuote("`").unescaped()),
			keywords: "if else for switch case default break continue return chan const defer fallthrough func go goto " +
				"import interface map package range select struct type var",
			types: "any bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr",
		},
		{
			names: ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte #!node #!deno", delimiters: likeC(longQuote("`"), quote("'")),
			keywords: objects + "as async await const declare delete export from function in instanceof keyof let namespace " +
				"of readonly satisfies type typeof var void yield",
			types: "any bigint boolean never number object string symbol unknown",
		},
		{
			names: ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .ino", delimiters: likeC(),
			keywords: flow + "auto catch class const constexpr define delete endif enum extern goto ifdef ifndef include inline " +
				"namespace new operator override private protected public sizeof static struct template this throw try " +
				"typedef typename union using virtual volatile",
			types: numbers + "signed unsigned size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
		},
		{
			names: ".java .groovy .gradle .cs .dart", delimiters: likeC(longQuote(`"""`), quote("'")),
			keywords: objects + "as assert async await const def foreach in instanceof internal is namespace out override " +
				"package readonly record ref sealed struct synchronized throws using var virtual volatile yield",
			types: numbers + "boolean byte decimal object string uint ulong",
		},
		{
			names: ".kt .kts .scala .sc .swift", delimiters: likeC(longQuote(`"""`)),
			keywords: objects + "as async await companion def defer extension fun func guard in init is lazy let match object " +
				"override package protocol sealed self struct suspend throws trait val var when where with yield",
		},
		{
			names: ".rs .zig", delimiters: likeC(),
			keywords: flow + "as async await catch comptime const crate defer dyn enum extern fn impl in let loop match mod move " +
				"mut pub ref self static struct super trait try type unsafe use var where",
			types: "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize",
		},
		{
			names: ".php #!php", delimiters: likeC(comment("#").spaced(), quote("'")),
			keywords: objects + "as const echo elseif fn foreach function instanceof match namespace readonly require trait use yield",
			types:    "array bool float int mixed string void",
		},
		{
			names: ".proto .sol .thrift", delimiters: likeC(),
			keywords: flow + "contract enum function import message oneof option optional package repeated returns rpc service struct",
			types:    numbers + "address bytes int32 int64 string uint32 uint64 uint256",
		},
	}
}

func scriptLanguages() []*language {
	hashed := []delimiter{comment("#").spaced(), longQuote(`"""`), longQuote("'''"), quote(`"`), quote("'")}
	shell := []delimiter{comment("#").spaced(), quote(`"`), quote("'").unescaped()}
	return []*language{
		{
			names: ".py .pyi .bzl .star #!python", delimiters: append([]delimiter{comment("#")}, hashed...),
			keywords: "and as assert async await break case class continue def del elif else except finally for from global " +
				"if import in is lambda match nonlocal not or pass raise return try while with yield",
			types: "bool bytes dict float int list set str tuple",
		},
		{
			names: ".rb .rake .gemspec .cr .ex .exs .jl gemfile rakefile #!ruby", delimiters: hashed,
			keywords: "and begin break case class cond def defmodule defp do else elseif elsif end ensure fn for function if in " +
				"module next not or raise require rescue return self then unless until when while with yield",
		},
		{
			names: ".sh .bash .zsh .ksh .fish .mk makefile gnumakefile #!sh #!bash #!zsh #!dash", delimiters: shell,
			keywords: "break case continue do done elif else endif esac exec exit export fi for function if ifdef ifeq ifneq in " +
				"local readonly return set shift then trap until while",
		},
		{
			names: "dockerfile containerfile .dockerfile", delimiters: shell,
			keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN SHELL USER VOLUME WORKDIR",
		},
		{
			names: ".pl .pm .r .ps1 .psm1 .cmake cmakelists.txt #!perl", delimiters: hashed, ignoresCase: true,
			keywords: "break else elseif elsif endif for foreach function if in last my next our package param return sub unless use while",
		},
		{
			names: ".lua #!lua", delimiters: []delimiter{blockComment("--[[", "]]"), comment("--"), quote(`"`), quote("'")},
			keywords: "and break do else elseif end for function goto if in local not or repeat return then until while",
		},
		{
			names: ".hs .elm .purs", delimiters: []delimiter{blockComment("{-", "-}"), comment("--"), quote(`"`), character()},
			keywords: "case class data deriving do else if import in instance let module newtype of then type where",
		},
		{
			names: ".ml .mli .fs .fsx", delimiters: []delimiter{blockComment("(*", "*)"), comment("//"), quote(`"`), character()},
			keywords: "and begin do done else end for fun function if in let match module of open rec then type when with",
		},
		{
			names: ".clj .cljs .edn .el .lisp .scm .rkt", delimiters: []delimiter{comment(";"), longQuote(`"`)},
			keywords: "cond def define defmacro defn defun do fn if lambda let loop ns recur unless when",
		},
	}
}

func dataLanguages() []*language {
	return []*language{
		{
			names: ".sql .psql", ignoresCase: true,
			delimiters: []delimiter{comment("--"), blockComment("/*", "*/"), quote("'").unescaped()},
			keywords: "add all alter and as asc begin between by cascade case check column commit constraint create default " +
				"delete desc distinct drop else end exists foreign from grant group having if in index inner insert into is " +
				"join key left like limit not on or order outer primary references returning right select set table then " +
				"union unique update values view when where with",
			types: "bigint boolean date decimal int integer jsonb numeric serial text timestamp uuid varchar",
		},
		{
			names: ".yml .yaml .toml .ini .cfg .conf .properties .editorconfig", keyed: true,
			delimiters: []delimiter{comment("#").spaced(), longQuote(`"""`), quote(`"`), quote("'").unescaped()},
		},
		{
			names: ".tf .tfvars .hcl .nix .graphql .gql", keyed: true, delimiters: likeC(comment("#")),
			keywords: "data else for if in inherit let locals module mutation output provider query resource then variable with",
		},
		{names: ".json .jsonc .json5 .sphinxconfig", keyed: true, delimiters: likeC()},
		{
			names: ".css .scss .less", keyed: true, keywords: "import important include media mixin",
			delimiters: []delimiter{blockComment("/*", "*/"), comment("//").spaced(), quote(`"`), quote("'")},
		},
		{
			names: ".html .htm .xml .svg .xsd .csproj .plist", keyed: true,
			delimiters: []delimiter{blockComment("<!--", "-->"), quote(`"`).unescaped()},
		},
	}
}
