package behaviour

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// TestKeysAgreeWithTheRealToolchains edits random functions, asks about them,
// and answers each question by compiling and running the lines that it cites.
// It knows of a question only what a person is shown, but for the text of a
// condition. Inputs that the question does not mention get random values.
func TestKeysAgreeWithTheRealToolchains(t *testing.T) {
	inEachLanguage(t, func(b *bench, extension string, seed uint64, count int) {
		kinds := b.gather(extension, seed, count, func(r *region) bool { return r.closure == nil }) // else no line of its own to run
		b.run()
		wrong := b.check()
		b.t.Logf("%d questions %v, %d runs, %d wrong keys", len(b.checks), kinds, len(b.cases), wrong)
	})
}

// keysWanted reads SPHINX_KEYS and SPHINX_KEYS_SEED. Each is 0 if it is not set.
func keysWanted() (count int, seed uint64) {
	count, _ = strconv.Atoi(os.Getenv("SPHINX_KEYS"))
	seed, _ = strconv.ParseUint(os.Getenv("SPHINX_KEYS_SEED"), 10, 32)
	return count, seed
}

// inEachLanguage runs a test with each toolchain. SPHINX_KEYS sets how much it asks in each
// language. Without it there is a small sample of Go. SPHINX_KEYS_SEED picks other programs.
func inEachLanguage(t *testing.T, test func(b *bench, extension string, seed uint64, count int)) {
	count, seed := keysWanted()
	for _, lang := range [][2]string{{"go", "go"}, {"py", "python3"}, {"js", "node"}, {"ts", "tsc"}, {"rs", "rustc"}, {"java", "javac"}} {
		t.Run(lang[0], func(t *testing.T) {
			needGrammars(t)
			if count == 0 && lang[0] != "go" {
				t.Skip("set SPHINX_KEYS to run other toolchains than Go's")
			}
			needTools(t, "sh", lang[1])
			b := &bench{t: t, grammar: loadGrammar(t, lang[0]), rng: rand.New(rand.NewPCG(seed, 2)), ids: map[string]int{}}
			test(b, lang[0], seed<<20, cmp.Or(count, 40))
		})
	}
}

// check counts the wrong keys, up to as many as anyone would read.
func (b *bench) check() (wrong int) {
	for _, check := range b.checks {
		if wrong < 4 && !check() {
			wrong++
		}
	}
	return wrong
}

// beyondTheHarness finds a premise about all the items of a list at once, for which
// it cannot work out items, about the failure of one among several calls of record, or that
// holds a search's result against another input.
var beyondTheHarness = regexp.MustCompile(`\b(any|all|some|every|ContainsFunc)\([^\n]*\)\x60? (is|=) |\brecord\([^\n]*\)\x60? (raises|throws)|ndexOf\("-"\) [=!]=|[=!]= s\.\w*ndexOf\(`)

// A bench gathers pieces of code and inputs, to run them all in one program.
type bench struct {
	t               *testing.T
	grammar         grammar
	rng             *rand.Rand
	ids             map[string]int
	pieces, entries []string
	cases           []string
	logs            [][]string
	checks          []func() bool
}

// gather adds questions about the regions of random edits that fit, and counts them by kind.
func (b *bench) gather(extension string, seed uint64, count int, fits func(*region) bool) map[string]int {
	kinds := map[string]int{}
	for s := seed; len(b.checks) < count; s++ {
		before, after := randomEdit(b.grammar, s)
		regions := readChange(inputOf(b.t, "f."+extension, before.source(), after.source())).regions()
		found, _ := findings(slices.DeleteFunc(regions, func(r *region) bool { return !fits(r) }))
		for _, f := range shuffled(b.rng, found)[:min(len(found), 2)] {
			if q := f.remake(s); !beyondTheHarness.MatchString(q.Prompt + strings.Join(q.Choices, "\n")) {
				kinds[f.kind]++
				b.add(q, f.region, before, after)
			}
		}
	}
	return kinds
}

func (b *bench) run() {
	files := map[string]string{}
	for name, text := range b.grammar {
		if strings.HasPrefix(strings.ToLower(name), "main.") {
			files[name] = strings.NewReplacer("{PIECES}", strings.Join(b.pieces, "\n"), "{ENTRIES}", strings.Join(b.entries, "\n")).Replace(text)
		}
	}
	for line := range strings.Lines(runScript(b.t, files, b.grammar["run"], strings.Join(b.cases, "\n")+"\n")) {
		b.logs = append(b.logs, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	require.Len(b.t, b.logs, len(b.cases))
}

var (
	statementOnLine = regexp.MustCompile("`[^`]*` on line \\d+")
	lettered        = regexp.MustCompile(` {2,}[A-E]\. `)
)

// An observer returns the logs of the old and the new code, once they have run.
type observer func() (old, now []string)

// add plans the runs that answer a question, and the check of its key.
func (b *bench) add(q quiz.Question, r *region, before, after *program) {
	lines := strings.Split(statementOnLine.ReplaceAllStringFunc(q.Prompt, func(name string) string {
		line, _ := strconv.Atoi(name[strings.LastIndex(name, " ")+1:])
		statement := strings.TrimPrefix(strings.Trim(after.lines[line-1], "\t!;"), "defer ")
		if strings.HasPrefix(name, "`return ") && !strings.HasPrefix(statement, "return ") {
			statement = "return " + statement // as the last expression of a Rust function is logged
		}
		return "`" + statement + "`"
	}), "\n")
	ask := lines[len(lines)-1]
	cases, _ := Sorted(strings.Join(lines, "\n"))
	var given, labels, statements []string
	if words := listingIn(q.Prompt); cases != nil {
		at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, words.lead) })
		ask, labels, lines = lines[at], lettered.Split(strings.Join(lines[at+1:], ""), -1)[1:], lines[:slices.Index(lines, words.heading)]
		if words == ofStatements {
			cases, statements = nil, cases
		}
	} else if strings.HasPrefix(ask, "Select every case") {
		cases = q.Choices
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "  ") {
			given = append(given, strings.ReplaceAll(line[2:], "`", ""))
		}
	}
	newID := b.piece(after, r.after, q.Cites[0])
	oldID := newID
	if regexp.MustCompile(`before|used to|the edit|statement|a letter for when`).MatchString(ask) {
		oldID = b.piece(before, r.before, q.Cites[1])
	}
	observe := func(facts []string) observer {
		inputs, at := b.inputs(after.limit(), slices.Concat(given, facts)), len(b.cases)
		b.cases = append(b.cases, fmt.Sprint(inputs, "piece=", oldID), fmt.Sprint(inputs, "piece=", newID))
		return func() (old, now []string) { return b.logs[at], b.logs[at+1] }
	}
	observers := []observer{observe(nil)}
	if cases != nil {
		observers = nil
		for _, facts := range cases {
			observers = append(observers, observe(strings.Split(facts, "; ")))
		}
	}
	b.checks = append(b.checks, func() bool {
		var seen string
		for _, o := range observers {
			old, now := o()
			seen += fmt.Sprintf("old %q\nnew %q\n", old, now)
		}
		report := fmt.Sprintf("%s\n%s\n%s\n%s\n%s\n%s", excerpt(before, q, true), excerpt(after, q, false), q.Prompt, strings.Join(q.Choices, "\n"), q.Key.Explanation, seen)
		if q.Kind == quiz.Text {
			answer := typedAnswer(ask, observers[0])
			if statements != nil {
				answer = effectsAnswer(statements, labels, observers[0])
			} else if labels != nil {
				answer = sortedAnswer(ask, labels, observers)
			}
			return assert.Equal(b.t, quiz.Correct, Grade(q, answer).Verdict, "%q is not %q\n%s", answer, q.Key.Text, report)
		}
		return assert.Equal(b.t, selection(ask, q.Choices, observers), q.Key.Choices, report)
	})
}

func excerpt(p *program, q quiz.Question, old bool) string {
	for _, c := range q.Cites {
		if c.Old == old {
			return strings.Join(p.lines[c.Start-1:c.End], "\n") + "\n"
		}
	}
	return ""
}

func (b *bench) piece(p *program, side *walk.Side, cite quiz.Cite) int {
	var code []string
	for _, lead := range side.Code[:side.Leads] {
		code = append(code, p.instrumented(lead.Line, lead.End)[0]) // without the probes
	}
	if condition := side.Condition(); condition == nil {
		code = append(code, p.instrumented(cite.Start, cite.End)...)
	} else {
		code = append(code, fmt.Sprintf(b.grammar["condition"], condition.Text))
	}
	key, _ := p.piece(0, code)
	if _, ok := b.ids[key]; !ok {
		function, entry := p.piece(len(b.pieces), code)
		b.ids[key], b.pieces, b.entries = len(b.pieces), append(b.pieces, function), append(b.entries, entry)
	}
	return b.ids[key]
}

var crashes = regexp.MustCompile(`\bit (now |used to )?(does NOT )?crash(es)? on `)

var rejection = regexp.MustCompile(`this code (now |used to )?(does NOT )?(raise|throw|returns? an error)`)

// ran reports whether a log shows what an option or a prompt names.
func ran(log []string, what string) bool {
	switch head, tail, cut := strings.Cut(what, "…"); {
	case strings.HasSuffix(what, " returned") && strings.Contains(what, " error itself"):
		return slices.Contains(log, "=failed")
	case strings.Contains(what, " error itself"):
		return slices.Contains(log, "escapes")
	case crashes.MatchString(what):
		return slices.Contains(log, "crash")
	case cut:
		return slices.ContainsFunc(log, func(e string) bool {
			return strings.HasPrefix(e, head) && strings.HasSuffix(e, strings.TrimLeft(tail, `)]}"'`))
		})
	}
	return slices.Contains(log, what) || slices.Contains(log, "call "+what)
}

func valueIn(log []string, name string) string {
	for _, entry := range log {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		} else if name == "" && strings.HasPrefix(entry, "return Err(") {
			return strings.TrimPrefix(entry, "return ")
		}
	}
	return "absent"
}

// callsIn counts the runs or the calls, failed or not, of what a question names.
func callsIn(log []string, ask string) (n int) {
	name := strings.Split(ask, "`")[1]
	for _, entry := range log {
		if entry == name || entry == "fail "+name || strings.HasPrefix(entry+"(", "call "+name+"(") || strings.Contains(entry, "."+name+"(") || name == "delete" && strings.HasPrefix(entry, "delete(") {
			n++
		}
	}
	return n
}

// holds reports whether a log shows what a question about cases asks for.
func holds(log []string, ask string) bool {
	switch quoted := strings.Split(ask, "`"); {
	case strings.Contains(ask, " up true"), strings.Contains(ask, " up false"):
		return strings.EqualFold(valueIn(log, quoted[1]), "true")
	case strings.Contains(ask, " called"):
		return slices.ContainsFunc(log, func(entry string) bool { return strings.HasPrefix(entry+"(", "call "+quoted[1]+"(") })
	case rejection.MatchString(ask) && len(quoted) == 1:
		return slices.ContainsFunc(log, func(entry string) bool {
			return entry == "rejected" || entry == "escapes" || strings.HasPrefix(entry, "return Err(") || entry == "crash" && !strings.Contains(ask, "an error")
		})
	case strings.Contains(ask, "past every assertion"):
		return valueIn(log, "flag") != "absent"
	case len(quoted) > 1 && !strings.Contains(quoted[2], "chosen"):
		return ran(log, quoted[1])
	case strings.Contains(ask, " error itself"), crashes.MatchString(ask):
		return ran(log, ask)
	}
	return strings.EqualFold(valueIn(log, ""), "true")
}

func selection(ask string, choices []string, observers []observer) (key []int) {
	for i, choice := range choices {
		old, now := observers[min(i, len(observers)-1)]()
		did, does := holds(old, ask), holds(now, ask)
		if len(observers) == 1 {
			what := regexp.MustCompile(`^(Before|Now), (this \w+: )?`).ReplaceAllString(choice, "")
			did, does = ran(old, what), ran(now, what)
		}
		selected := does
		switch {
		case strings.Contains(ask, "no longer"):
			selected = did && !does
		case strings.HasSuffix(ask, " not before."):
			selected = does && !did
		case strings.Contains(ask, "the edit"):
			selected = did != does
		case strings.Contains(ask, "used to"), strings.HasSuffix(ask, "before."), strings.HasPrefix(choice, "Before, "):
			selected = did
		}
		if selected != (strings.Contains(ask, " NOT ") || strings.HasSuffix(ask, "false.") || strings.Contains(ask, "FALSE")) {
			key = append(key, i)
		}
	}
	return key
}

func typedAnswer(ask string, observe observer) string {
	old, now := observe()
	if strings.HasPrefix(ask, inOrder) {
		var names []string
		for _, entry := range now {
			if call, ok := strings.CutPrefix(entry, "call "); ok && strings.Contains(ask, "`"+strings.Split(call, "(")[0]+"`") {
				names = append(names, call)
			}
		}
		return strings.Join(names, " ")
	}
	if strings.Contains(ask, "how many times") {
		return fmt.Sprint(callsIn(old, ask), ", ", callsIn(now, ask))
	}
	name := "" // record logs its argument as a variable of that name
	if quoted := strings.Split(ask, "`"); len(quoted) > 1 {
		name = quoted[1]
	}
	if strings.Contains(ask, "before") {
		return valueIn(old, name) + ", " + valueIn(now, name)
	}
	return valueIn(now, name)
}

// sortedAnswer gives for each case the letters of the labels that are true of it.
func sortedAnswer(ask string, labels []string, observers []observer) string {
	var ways []string
	for _, observe := range observers {
		old, now := observe()
		if strings.Contains(ask, "how often") {
			ways = append(ways, letter(slices.Index(labels, []string{"never", "once", "twice", "3 times", "more"}[min(callsIn(now, ask), 4)])))
			continue
		}
		if strings.Contains(ask, "the letter of what") {
			ways = append(ways, letter(slices.IndexFunc(labels, func(label string) bool {
				result := quiz.Question{Kind: quiz.Text, Key: quiz.Key{Points: []string{strings.Trim(label, "`")}}}
				return Grade(result, typedAnswer(ask, observe)).Verdict == quiz.Correct
			})))
			continue
		}
		did, does, way := holds(old, ask), holds(now, ask), ""
		for i, label := range labels {
			fits, isWhen := map[string]bool{"before and now": did && does, "only before": did && !does, "only now": does && !did, "neither": !did && !does, noMark: way == ""}[label]
			if fits || !isWhen && ran(now, strings.ReplaceAll(label, "`", "")) {
				way += letter(i)
			}
		}
		ways = append(ways, way)
	}
	return strings.Join(ways, ", ")
}

// effectsAnswer gives for each statement the letter of the sides on which it ran.
func effectsAnswer(statements, labels []string, observe observer) string {
	var ways []string
	for _, statement := range statements {
		ways = append(ways, sortedAnswer(statement, labels, []observer{observe}))
	}
	return strings.Join(ways, ", ")
}
