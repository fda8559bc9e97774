package assertion

import (
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/code/ir"
	"github.com/git-sphinx/git-sphinx/internal/code/walk"
	"github.com/git-sphinx/git-sphinx/internal/lazy"
)

var (
	// doesNotCount finds the marks of a test that may be skipped, is meant to fail, or runs against a patch.
	doesNotCount = lazy.Regexp(`\b([sS]kip\w*|todo|xfail|fails|failing|x(it|test|describe)|Disabled\w*|Enabled\w+|runIf|should_panic|expectedFailure)\b|@Ignore|#\[ignore|expected *=|@[\w.]*patch\b`)
	// waivesModule finds such a mark that pytest gives to every test of a file or a class.
	waivesModule = lazy.Regexp(`(?m)^\s*pytestmark *= *(\[[^\]]*)?[\w.]*\b(skip|xfail)`)
	// isHook finds the marks of code that runs around every test.
	isHook = lazy.Regexp(`(?i)\b(before|after|set_?up|tear_?down)`)
	// compiledIf matches an attribute under which a Rust test exists at all.
	compiledIf = lazy.Regexp(`#\[cfg\(.*\)\]`)
)

// A finder looks for the tests of a file that overlap some lines.
type finder struct {
	file   *ir.Node
	page   page
	lines  []int
	scenes []Scene
}

// Scenes returns the scenes of the tests in a file that overlap some lines. A test that
// may be skipped, or is meant to fail, has none.
func Scenes(lang code.Language, file *ir.Node, source string, lines []int) []Scene {
	if waivesModule().MatchString(source) {
		return nil
	}
	f := finder{file: file, page: page{strings.Split(source, "\n"), lang == code.Python}, lines: lines}
	openMacros(file, lines)
	f.search(file, nil)
	return f.scenes
}

// search reads the tests in a block, after the statements around it.
func (f *finder) search(block *ir.Node, around []*ir.Node) {
	hooked := f.hooksIn(block)
	isHooked := func(step *ir.Node) bool {
		return slices.ContainsFunc(Declared(step), func(name string) bool { return walk.Mentions(hooked, name) })
	}
	around = slices.DeleteFunc(slices.Clone(around), isHooked)
	for _, statement := range block.Kids {
		if _, asserts := read(statement); asserts {
			continue
		} else if block != f.file && !statement.Has(ir.Func) && waives(statement) {
			return
		}
		if !statement.Is(ir.If) {
			f.enter(statement, around)
		}
		if !isHooked(statement) && f.prepares(block, statement, around) {
			around = append(slices.Clip(around), f.page.tidied(statement))
		}
	}
}

// enter reads the tests in a statement.
func (f *finder) enter(statement *ir.Node, around []*ir.Node) {
	statement.Walk(func(n *ir.Node) bool {
		switch {
		case (n == statement || n.Is(ir.Func) && n.Name != "") && (!overlaps(f.lines, firstLineOf(n), n.End) || f.isWaived(n)):
			return false
		case n.Is(ir.Func) && n.Kid(1) != nil:
			s := Scene{steps: slices.Concat(f.conditions(statement, n), around), test: n, file: f.file, page: f.page, lines: f.lines, isInMacro: statement.IsMacro()}
			if s.Title = n.Name; s.Title == "" && statement.Kid(1) != nil && statement.Kid(1) != n {
				s.Title = statement.Kid(1).Text
			}
			bodies := s.rounds(f.rowsGiven(statement, n), n, n.Kid(1))
			if bodies == nil {
				bodies = append(bodies, n.Kid(1).Kids)
			}
			for _, body := range bodies {
				f.scenes = append(f.scenes, scenesOf(s, body)...)
			}
		case n.Is(ir.Block):
			f.search(n, around)
		}
		return !n.Is(ir.Block)
	})
}

// isWaived reports whether a test has such a mark in its heading, or among its options.
func (f *finder) isWaived(test *ir.Node) bool {
	return doesNotCount().MatchString(heading(f.page.lines, test)) ||
		test.Is(ir.Call) && test.Kid(2).Is(ir.Record) && doesNotCount().MatchString(test.Kid(2).Text)
}

// conditions returns the attributes under which a test exists, as steps that every case takes.
func (f *finder) conditions(statement, test *ir.Node) (steps []*ir.Node) {
	found := compiledIf().FindAllString(heading(f.page.lines, statement)+"\n"+heading(f.page.lines, test), -1)
	for _, attribute := range slices.Compact(found) {
		if attribute != "#[cfg(test)]" {
			steps = append(steps, &ir.Node{Text: attribute, Whole: attribute})
		}
	}
	return steps
}

// hooksIn returns the code that runs around each test of a block. No set-up can show what that
// does to a variable.
func (f *finder) hooksIn(block *ir.Node) (source string) {
	for _, statement := range block.Kids {
		if statement.Is(ir.Func, ir.Call) && statement.Has(ir.Func) && !strings.HasPrefix(strings.ToLower(statement.Name), "test") && isHook().MatchString(statement.Name+" "+heading(f.page.lines, statement)) {
			source += statement.Text + "\n"
		}
	}
	return source
}

// prepares reports whether a statement sets something up for the tests below it. Outside any
// function, that is one which declares a name or works on a declared one, or a hook that works on none.
func (f *finder) prepares(block, statement *ir.Node, around []*ir.Node) bool {
	switch {
	case statement.Is(ir.Assign) && len(Declared(statement)) > 0:
		return true
	case statement.Is(ir.Call) && walk.Mentions("before beforeEach beforeAll", statement.Kid(0).Text):
		bound := ir.Bindings(f.file)
		return !slices.ContainsFunc(Words(statement.Text), func(word string) bool { return bound[word] > 0 })
	case statement.Has(ir.Func):
		return false
	}
	return block != f.file || statement.Is(ir.Call, ir.Assign) && slices.ContainsFunc(Words(statement.Text), Scene{steps: around}.binds)
}

// overlaps reports whether one of some sorted lines lies in a range.
func overlaps(lines []int, first, last int) bool {
	at, _ := slices.BinarySearch(lines, first)
	return at < len(lines) && lines[at] <= last
}

// heading returns the code of a statement up to its body or its title, with the
// attributes above it.
func heading(text []string, statement *ir.Node) string {
	head := statement.Text[:max(0, strings.IndexAny(statement.Text, "{:\"'`"))]
	if statement.Is(ir.Func) {
		head, _, _ = strings.Cut(statement.Text, statement.Name+"(")
	}
	above := ""
	for line := statement.Line - 1; line > max(0, statement.Line-maxAttributeLines); line-- {
		written := strings.TrimSpace(text[line-1])
		if above += "\n" + written; written == "" || written == "}" {
			break
		} else if strings.HasPrefix(written, "@") || strings.HasPrefix(written, "#[") {
			head, above = head+above, ""
		}
	}
	return head
}

const maxAttributeLines = 40

// waives reports whether a statement may skip the rest of its test.
func waives(statement *ir.Node) bool {
	for n := range ir.Own(statement) {
		if n.Is(ir.Call) && (doesNotCount().MatchString(n.Kid(0).Name) || strings.HasPrefix(n.Kid(0).Name, "assume")) {
			return true
		}
	}
	return false
}
