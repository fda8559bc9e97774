package pattern

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A writer makes up one text by following a pattern.
type writer struct {
	rng *rand.Rand
	// shown is the node to take to its edge, and spoilt the one to take past it.
	// Either may be nil, and each is dealt with once.
	shown, spoilt *node
	// hints are characters to prefer at those nodes.
	hints charset
	out   []byte
	// steps counts the nodes followed, since nested repeats multiply.
	steps int
	// turn counts the turns of a long repeat, which are kept alike to be countable.
	turn int
	// wordStart and wordEnd are the place of the last made-up word.
	wordStart, wordEnd int
	failed             bool
}

const (
	maxSteps = 1000
	// everyday is the punctuation to try where nearly any would do.
	everyday = "-_. /:@+"
)

// fillers are what a run of one class is filled with, by preference.
var fillers = [][]string{
	plainWords,
	{"1", "2", "3", "7", "12", "42", "25", "123", "314", "2024", "1234", "12345"},
	{"A", "D", "M", "AB", "GO", "ABC", "DEV", "CAFE", "MAIN", "ALPHA"},
}

var plainWords = []string{"a", "d", "m", "ab", "go", "id", "app", "dev", "red", "web", "cafe", "main", "docs", "name", "alpha"}

// wordsByInitial go on from a letter that is already written.
var wordsByInitial = strings.Fields(`at app area be box blue cat code do dev docs end edit fix file go get good hi hat home id ink item
	job json key kind log link my map main no new name on old open pen path quiz red root so sun site to top text up url user
	van view we web word xml yes yaml zip zone`)

func (w *writer) text(root *node) (string, bool) {
	surround := w.shown == root || w.spoilt == root
	w.follow(root)
	if len(w.out) == 1 && w.rng.IntN(3) > 0 {
		w.out = append(w.out, w.restOfWord(3)...) // a lone letter is most often the start of a word
	}
	text := string(w.out)
	if surround && root.op != anchor {
		text = pick(w.rng, []string{"my" + text, text + "x", "1" + text, text + "1", "see " + text, text + " too"})
	}
	return text, !w.failed && len(text) <= maxSample
}

// claim reports whether a node is the one to show or the one to spoil.
func (w *writer) claim(n *node) (show, spoil bool) {
	if spoil = w.spoilt == n; spoil {
		w.spoilt = nil
	}
	if show = w.shown == n; show {
		w.shown = nil
	}
	return show && !spoil, spoil
}

func (w *writer) leadsOn(n *node) bool { return n.holds(w.shown) || n.holds(w.spoilt) }

func (w *writer) follow(n *node) {
	if w.steps++; w.failed || w.steps > maxSteps || len(w.out) > maxSample {
		w.failed = true
		return
	}
	switch n.op {
	case literal:
		w.literal(n)
	case class:
		w.run(n, 1, false)
	case anchor:
		if _, spoil := w.claim(n); spoil {
			w.out = append(w.out, pick(w.rng, []string{"x", "1", " ", "-"})...)
		}
	case sequence:
		w.sequence(n)
	case choice:
		w.claim(n)
		if i := slices.IndexFunc(n.kids, w.leadsOn); i >= 0 {
			w.follow(n.kids[i])
		} else {
			w.follow(pick(w.rng, n.kids))
		}
	case repeat:
		w.repeat(n)
	}
}

// sequence follows a node's kids. What a lookahead asks for, or forbids, is
// then laid over the start of the text.
func (w *writer) sequence(n *node) {
	w.claim(n)
	for _, k := range n.kids {
		w.follow(k)
	}
	for _, k := range n.kids {
		if k.op != ahead && k.op != notAhead || !w.leadsOn(k) && (k.op == notAhead || k.endsOpen() == 0) {
			continue
		}
		main := w.out
		w.claim(k)
		w.out = nil
		w.follow(k.kids[0])
		if at := w.rng.IntN(len(main) + 1); k.endsOpen() > 0 {
			w.out = slices.Concat(main[:at], w.out[max(0, len(w.out)-k.endsOpen()):], main[at:])
		} else if k.count(anchor) == 0 {
			w.out = append(w.out, main...)
		}
	}
}

// endsOpen returns how many parts of a lookahead follow its leading .*, or 0.
func (n *node) endsOpen() int {
	body := n.kids[0]
	if body.op != sequence || len(body.kids) == 0 {
		return 0
	}
	if first := body.kids[0]; first.op != repeat || first.most != unbounded || first.kids[0].chars != printable {
		return 0
	}
	return len(body.kids) - 1
}

func (w *writer) literal(n *node) {
	show, spoil := w.claim(n)
	switch c := n.text[0]; {
	case n.chars.size() == 0:
		w.failed = true
	case spoil && n.isLetter() && len(w.out) > 0 && letters.has(w.out[len(w.out)-1]): // it is left out
	case n.isLetter() && (spoil || show && n.chars.size() > 1):
		w.out = append(w.out, c^('a'-'A'))
	case !spoil:
		w.out = append(w.out, c)
	case w.rng.IntN(2) == 0: // or else it is left out
		w.out = append(w.out, w.edgeOf(n.chars.not().and(setOf("x-_.")), n.chars))
	}
}

func (w *writer) repeat(n *node) {
	body, count := n.kids[0], w.turns(n)
	if count == 0 && w.leadsOn(body) {
		count = 1
	}
	if body.op == class {
		w.run(body, count, n.most == unbounded)
		return
	}
	outer := w.turn
	for i := 0; i < count && !w.failed; i++ {
		if count > 4 {
			w.turn = i + 1
		}
		w.follow(body)
	}
	w.turn = outer
}

// turns decides how often to repeat.
func (w *writer) turns(n *node) int {
	body, most := n.kids[0], n.most
	if most == unbounded {
		most = max(n.least, 2) + 1
	}
	switch show, spoil := w.claim(n); {
	case spoil && n.least > 0 && (n.most == unbounded || n.most >= maxSample || w.rng.IntN(2) == 0):
		return n.least - 1
	case spoil && n.most != unbounded:
		return most + 1
	case show, spoil:
		return pick(w.rng, []int{n.least, most})
	case w.turn > 0:
		return n.least
	case body.op == class && most > 1 && body.chars.and(alnums).size() > 0:
		return min(most, max(n.least, 2+w.rng.IntN(2)))
	case body.op == class && n.least > 0:
		return n.least
	}
	return min(most, n.least+w.rng.IntN(2))
}

// run writes several characters of one class. If it may have more, it keeps its words whole.
func (w *writer) run(n *node, count int, mayGrow bool) {
	if count == 0 {
		return
	}
	if n.chars.size() == 0 || count > maxSample {
		w.failed = true
		return
	}
	start := len(w.out)
	if start != w.wordEnd {
		w.wordStart = start
	}
	w.out = append(w.out, w.filler(n.chars, count)...)
	switch show, spoil := w.claim(n); {
	case spoil && n.chars != printable:
		w.mark(n, start, w.edgeOf(n.chars.not(), n.chars), mayGrow)
	case show, spoil:
		w.mark(n, start, w.edgeOf(n.chars, n.chars.not()), mayGrow)
	}
	if w.wordEnd = len(w.out); !letters.has(w.out[w.wordEnd-1]) {
		w.wordStart = w.wordEnd
	}
}

// mark puts a character on a class's edge into the run that has been written from start on.
func (w *writer) mark(n *node, start int, edge byte, mayGrow bool) {
	count := len(w.out) - start
	switch {
	case !mayGrow || n.chars.and(lowers) != lowers:
		w.out[start+pick(w.rng, []int{0, count / 2, count / 2, count - 1})] = edge
	case lowers.has(edge): // the word is made of such
	case uppers.has(edge) && start == w.wordStart:
		w.out[start] &^= 'a' - 'A'
	case uppers.has(edge):
		w.out = append(w.out, "ID"...)
	case start == w.wordStart && w.rng.IntN(4) == 0:
		w.out = slices.Insert(w.out, start, edge)
	case digits.has(edge) || w.rng.IntN(4) == 0:
		w.out = append(w.out, edge)
	default:
		w.out = append(append(w.out, edge), pick(w.rng, plainWords[6:])...)
	}
}

// filler returns a word that fits, or else characters in order, which are easy to count.
func (w *writer) filler(s charset, count int) string {
	if rest := w.restOfWord(count); rest != "" && s.and(lowers) == lowers {
		return rest
	}
	for _, words := range fillers {
		fitting := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return len(word) != count || setOf(word).and(s.not()).size() > 0
		})
		if len(fitting) > 0 && w.turn == 0 {
			return pick(w.rng, fitting)
		}
	}
	for _, kind := range []charset{between('1', '9'), lowers, uppers, digits, setOf("-_."), setOf(everyday), printable} {
		if list := s.and(kind).members(); list != "" {
			if count == 1 && w.turn == 0 {
				return string(pick(w.rng, []byte(list)))
			}
			if kind.has('1') && s.and(digits) == digits {
				list += "0"
			}
			return strings.Repeat(list, count/len(list)+2)[max(0, w.turn-1)%len(list):][:count]
		}
	}
	return ""
}

// restOfWord returns letters that make a word of those just written, or "".
func (w *writer) restOfWord(count int) string {
	begun := strings.ToLower(string(w.out[min(w.wordStart, len(w.out)):]))
	for _, word := range wordsByInitial {
		if rest, ok := strings.CutPrefix(word, begun); ok && begun != "" && len(rest) == count {
			return rest
		}
	}
	return ""
}

// edgeOf returns a member of a set that tells it from the other: a hinted one,
// the end of a range, or else one of a kind.
func (w *writer) edgeOf(s, other charset) byte {
	if hinted := s.and(w.hints); hinted.size() > 0 && w.rng.IntN(3) > 0 {
		s, other = hinted, hinted.not()
	}
	var kinds []string
	for _, kind := range []charset{digits, lowers, uppers} {
		part := []byte(s.and(kind).members())
		ends := slices.DeleteFunc(slices.Clone(part), func(c byte) bool { return !other.and(kind).has(c-1) && !other.and(kind).has(c+1) })
		if len(ends) > 0 {
			kinds = append(kinds, string(ends), string(ends), string(ends))
		} else if len(part) > 0 {
			kinds = append(kinds, string(part[min(1, len(part)-1)]))
		}
	}
	marks := s.and(alnums.not())
	if usual := marks.and(setOf(everyday)); marks.size() > 12 && usual.size() > 0 {
		marks = usual
	}
	if marks.size() > 0 {
		kinds = append(kinds, marks.members(), marks.members())
	}
	return pick(w.rng, []byte(pick(w.rng, kinds)))
}
