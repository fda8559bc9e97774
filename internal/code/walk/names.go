package walk

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// An input's name only suggests which values would look natural for it. Whatever
// is drawn is stated as a premise, so a poor guess cannot make a key wrong.

// vocabulary maps the last word of a name to texts that such an input might hold.
var vocabulary = sync.OnceValue(func() map[string][]string {
	texts := map[string][]string{}
	for names, examples := range map[string]string{
		"host hostname domain netloc":                    "a.org b.org c.net",
		"file filename dir directory root cwd":           "src docs tmp",
		"path pathname":                                  "/src /docs /tmp",
		"url uri href link location referrer referer":    "/home /docs /faq",
		"owner org login user username author":           "acme octo demo",
		"branch ref":                                     "main dev fix",
		"method verb":                                    "PUT POST PATCH",
		"scheme protocol proto":                          "ftp ssh git",
		"version":                                        "1.2 2.0 3.1",
		"encoding charset":                               "utf-8 ascii latin1",
		"token key id secret password":                   "k1 k2 k3",
		"name title label text message msg line str tag": "",
		"string prefix suffix pattern query header help": "",
		"agent": "curl/8.0 Mozilla/5.0 Wget/1.2",
	} {
		for name := range strings.FieldsSeq(names) {
			texts[name] = strings.Fields(examples)
		}
	}
	return texts
})

// nameWords returns the lower-case words of the name that says most about an
// input: its field, its callee, or the key by which it is looked up.
func nameWords(label string) []string {
	name, arguments, _ := strings.Cut(label, "(")
	if quoted := strings.FieldsFunc(arguments, func(r rune) bool { return r == '"' || r == '\'' }); len(quoted) == 2 && strings.EqualFold(code.LastName(name), "get") {
		name = quoted[0]
	} else if i := strings.LastIndex(label, ")."); i >= 0 {
		return nameWords(label[i+2:])
	}
	var spaced strings.Builder
	last := 'A'
	for _, r := range code.LastName(name) {
		if !unicode.IsLetter(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Fields(spaced.String())
}

// natureOf guesses from its name whether an input is a boolean, a text, a number
// or a list. It returns spoilt if the name does not say.
func natureOf(label string) kind {
	words := nameWords(label)
	if len(words) == 0 {
		return spoilt
	}
	first, last := words[0], words[len(words)-1]
	_, isText := vocabulary()[last]
	switch {
	case Mentions("is has should can must needs was did allow use skip force hide show enable disable strict verbose "+
		"hasattr callable any all some every test includes contains exists startswith endswith isdir isfile isatty", first),
		Mentions("enabled disabled allowed required hidden ok active valid done visible", last):
		return boolean
	case isText, last == "type" && len(words) > 1 && Mentions("content mime media", words[len(words)-2]):
		return text
	case Mentions("n i count size limit length len timeout port code max min index idx offset depth width height age retries total hours minutes seconds", last):
		return number
	case len(last) > 3 && strings.HasSuffix(last, "s") && !Mentions("status address class alias options opts kwargs settings headers", last):
		return list
	}
	return spoilt
}

// usualNumbers returns values that would look natural beside those that an input is
// compared with, if small ones would not.
func usualNumbers(label string, edges []value) []float64 {
	if !isStatus(label) || len(edges) == 0 || slices.ContainsFunc(edges, func(v value) bool { return v.num < 99 || v.num > 600 }) {
		return nil
	}
	if strings.Contains(strings.ToLower(label), "err") {
		return []float64{403, 404, 503, 429}
	}
	return []float64{200, 404, 503, 302}
}

func isStatus(label string) bool {
	return slices.ContainsFunc(nameWords(label), func(word string) bool { return word == "status" || word == "code" })
}

// isPosition reports whether a name suggests an index, which is -1 at the least.
func isPosition(label string) bool {
	return slices.ContainsFunc(nameWords(label), func(word string) bool { return Mentions("index idx pos find", word) })
}

// IsNamedAsFlag reports whether a name suggests a boolean.
func IsNamedAsFlag(name string) bool { return natureOf(name) == boolean }

// wordsOf returns two texts that mean nothing special to the code, and would look
// natural as an input's value.
func (s *Scene) wordsOf(d *domain) []string {
	if d.words == nil {
		d.words = s.words[:]
		if texts := usualTexts(d.label); s.isReadAsNumber(d.label) {
			d.words = []string{strconv.Itoa(10 + 5*s.offset), strconv.Itoa(s.offset + 1)}
			return d.words
		} else if slices.Equal(texts, vocabulary()["scheme"]) && !s.spellsPartOf("https://") {
			d.words = []string{"https", "http"} // unless the code names them, they are what others are told from
		} else if len(texts) > 0 {
			d.words = []string{texts[s.offset%len(texts)], texts[(s.offset+1)%len(texts)]}
		}
		if written := slices.Compact(s.realWords(d)); len(written) > 0 {
			d.words = slices.Concat(written[s.offset%len(written):], written, d.words)
			d.words = slices.Compact(d.words)[:2]
		}
	}
	return d.words
}

// subjects maps the end of a name to the texts that such an input might hold, if it is a text at all.
var subjects = sync.OnceValue(func() map[string][]string {
	texts := map[string][]string{}
	for names, examples := range map[string]string{
		"error,err,get message,error message": "request failed,timed out,bad reply",
		"content type,mime type,media type":   "image/png,audio/ogg,font/woff",
		"issuer,endpoint,origin":              "https://a.org,https://b.org,https://c.net",
		"module,modules,mod,package":          "json,yaml,http",
		"platform,goos":                       "freebsd,openbsd,netbsd",
		"ext,extension":                       ".txt,.png,.csv",
		"email":                               "jo@a.org,al@b.org,bo@c.net",
		"sep,separator,delim,delimiter":       "/,|,;",
		"key,prop,property":                   "color,size,title",
	} {
		for name := range strings.SplitSeq(names, ",") {
			texts[name] = strings.Split(examples, ",")
		}
	}
	return texts
})

// usualTexts returns the texts that an input's name suggests.
func usualTexts(label string) (texts []string) {
	name := nameWords(label)
	for i := max(0, len(name)-2); i < len(name) && texts == nil; i++ {
		if texts = subjects()[strings.Join(name[i:], " ")]; texts == nil && i == len(name)-1 {
			texts = vocabulary()[name[i]]
		}
	}
	return texts
}

// namedCharacters maps a word of a name to the character that it stands for.
var namedCharacters = sync.OnceValue(func() map[string]string {
	return pairs(`open=( opener=( opening=( close=) closer=) closing=) quote=' sep=, separator=, delim=, delimiter=,`)
})

// usualCharacter returns a character that means nothing special to the code, and suits an input's name.
func (s *Scene) usualCharacter(d *domain) value {
	for _, word := range nameWords(d.label) {
		if c := namedCharacters()[word]; c != "" && !s.spellsPartOf(c) {
			return value{kind: char, num: float64(c[0])}
		}
	}
	return value{kind: char, num: float64(s.words[0][0])}
}

// isNamedCharacter reports whether an input's name says which character it is.
func (s *Scene) isNamedCharacter(d *domain) bool {
	return !unicode.IsLetter(rune(s.usualCharacter(d).num))
}

// alternatives returns a few texts that the rest of the file compares an input with.
func (s *Scene) alternatives(d *domain) []string {
	if s.now == nil || s.now.Alternatives == nil || d.uses&asPeer != 0 {
		return nil
	}
	all := slices.DeleteFunc(slices.Clone(s.now.Alternatives(code.LastName(strings.TrimSuffix(d.label, "()")))), func(t string) bool {
		return slices.ContainsFunc(d.samples, func(v value) bool { return v.str == t })
	})
	if len(all) > 2 {
		return []string{all[s.offset%len(all)], all[(s.offset+1)%len(all)]}
	}
	return all
}
