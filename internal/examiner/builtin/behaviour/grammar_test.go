package behaviour

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
)

// A grammar is one of the archives in testdata/toolchains. Its sections in
// capitals list alternatives, one a line, for the {NAME} that a template holds.
// Those of "statement" and EXIT span lines and are parted by "--". A line that
// starts with ! is a simple statement, which the harness logs as it runs.
type grammar map[string]string

func loadGrammar(t testing.TB, ext string) grammar {
	g := grammar{}
	if ext != "common" {
		g = loadGrammar(t, "common")
	}
	archive, err := txtar.ParseFile("testdata/toolchains/" + ext + ".txtar")
	require.NoError(t, err)
	for _, f := range archive.Files {
		text := strings.TrimSuffix(string(f.Data), "\n")
		if g[f.Name] = text; f.Name == "extends" {
			maps.Copy(g, loadGrammar(t, text))
		}
	}
	return g
}

// A program is a random function. Each choice in it depends on the seed and its
// place in the tree, so that altering one leaves the rest as it was.
type program struct {
	grammar grammar
	seed    uint64
	// edit is the place of the one choice that is made otherwise.
	edit   string
	places []string
	// lines still have their ! marks.
	lines   []string
	returns string
}

func newProgram(g grammar, seed uint64, edit string) *program {
	p := &program{grammar: g, seed: seed, edit: edit}
	types := strings.Fields(g["types"])
	p.returns = types[[...]int{0, 0, 0, 1, 0, 2, 2, 1}[seed%8]%len(types)]
	p.emit(g["file"], "", "", 0)
	return p
}

// randomEdit returns a program before and after an edit. before may be nil.
func randomEdit(g grammar, seed uint64) (before, after *program) {
	rng := rand.New(rand.NewPCG(seed, 1))
	before = newProgram(g, seed, "")
	after = newProgram(g, seed, before.places[rng.IntN(len(before.places))])
	switch rng.IntN(8) {
	case 0:
		return nil, after
	case 1, 2, 3:
		return after, before
	}
	return before, after
}

func (p *program) choose(place string, options []string) string {
	p.places = append(p.places, place)
	h := fnv.New64a()
	fmt.Fprint(h, p.seed, place)
	i := rand.New(rand.NewPCG(h.Sum64(), 0)).IntN(len(options))
	if place == p.edit {
		i += 1 + int(p.seed)%max(1, len(options)-1)
	}
	return options[i%len(options)]
}

func (p *program) emit(template, place, indent string, depth int) {
	for i, line := range strings.Split(template, "\n") {
		at, text := fmt.Sprint(place, "/", i), strings.TrimLeft(line, "\t")
		inner := indent + line[:len(line)-len(text)]
		switch text {
		case "{BODY}":
			p.body(at, inner, depth)
		case "{EXIT}":
			p.emit(p.choose(at, strings.Split(p.grammar["EXIT"], "\n--\n")), at, inner, depth)
		default:
			p.lines = append(p.lines, inner+p.expand(text, at))
		}
	}
}

// body emits a few statements, of which an edit may drop one or swap two.
func (p *program) body(place, indent string, depth int) {
	var options []string
	for s := range strings.SplitSeq(p.grammar["statement"], "\n--\n") {
		if simple := !strings.Contains(s, "\n"); simple || depth == 0 || depth == 1 && strings.HasPrefix(s, "if") && strings.Count(s, "\n") < 3 {
			options = append(options, s)
		}
	}
	options = append(options, options[0], options[0])
	order := []string{"a", "b"}
	p.places = append(p.places, place+"drop", place+"swap")
	switch p.edit {
	case place + "drop":
		order = order[1:]
	case place + "swap":
		order = []string{"b", "a"}
	}
	for _, name := range order[:min(len(order), max(1, 3-depth-int(p.seed%2)))] {
		p.emit(p.choose(place+name, options), place+name, indent, depth+1)
	}
}

var placeholder = regexp.MustCompile(`\{[A-Z][A-Z0-9]*\}`)

func (p *program) expand(text, place string) string {
	n := 0
	return placeholder.ReplaceAllStringFunc(text, func(hole string) string {
		n++
		name, at := hole[1:len(hole)-1], fmt.Sprint(place, ".", n)
		switch {
		case name == "TYPE":
			return p.returns
		case name == "R" && strings.HasPrefix(p.returns, "bool"):
			name = "B"
		case name == "R" && p.returns == "error":
			name = "E"
		case name == "R":
			name = "I"
		}
		options := strings.Split(p.grammar[name], "\n")
		if strings.Count(at, ".") > 5 {
			options = options[:1]
		}
		return p.expand(p.choose(at, options), at)
	})
}

var marked = regexp.MustCompile(`(?m)^(\t*)!`)

func (p *program) source() string {
	if p == nil {
		return ""
	}
	return marked.ReplaceAllString(strings.Join(p.lines, "\n"), "$1") + "\n"
}

var limitLine = regexp.MustCompile(`(?i)limit(?:: i32)? = (\d+)`)

func (p *program) limit() string { return limitLine.FindStringSubmatch(p.source())[1] }

// piece returns a function of the harness that runs the given code.
func (p *program) piece(id int, code []string) (function, entry string) {
	fill := strings.NewReplacer("{ID}", fmt.Sprint(id), "{TYPE}", p.returns,
		"{LIMIT}", p.limit(), "{CODE}", strings.Join(code, "\n\t\t"))
	return fill.Replace(p.grammar["piece"]), fill.Replace(p.grammar["entry"])
}

var endsInExit = regexp.MustCompile(`^!(return|throw|raise|break|continue|panic|Ok)`)

// instrumented returns some lines with each simple statement logged, and then
// the variables.
func (p *program) instrumented(first, last int) []string {
	var code []string
	outer := len(p.lines[first-1]) - len(strings.TrimLeft(p.lines[first-1], "\t"))
	for _, line := range p.lines[first-1 : last] {
		indent, statement, simple := strings.Cut(line[outer:], "!")
		if before, test, ok := strings.Cut(line[outer:], "assert "); ok {
			code = append(code, before+fmt.Sprintf(p.grammar["assert"], strings.TrimSuffix(test, `, "no"`), "assert "+test))
			continue
		} else if !simple || strings.Trim(indent, "\t") != "" {
			code = append(code, line[outer:])
			continue
		}
		if strings.HasPrefix(statement, "Ok(") {
			statement = "return " + statement + ";"
		}
		if call, ok := strings.CutPrefix(statement, "defer "); ok {
			code = append(code, fmt.Sprintf("defer func() { mark(%q); %s }()", call, call))
		} else {
			code = append(code, indent+fmt.Sprintf(p.grammar["mark"], strings.TrimSuffix(statement, ";"), statement))
		}
	}
	if !endsInExit.MatchString(p.lines[last-1][outer:]) {
		code = append(code, p.grammar["probes"])
	}
	return code
}
