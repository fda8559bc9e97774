package term

import (
	"errors"
	"flag"
	"fmt"
	"image/color"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still override these
	_ = flag.Set("rapid.checks", "60")
	gittest.Main(m)
}

func subjectOf(t testing.TB, before, after gittest.Files) *subject {
	r := gittest.New(t)
	base, head := r.Commit(before), r.Commit(after)
	g := gate.New(r.Open())
	rules, err := g.Rules()
	require.NoError(t, err)
	snapshot := g.Compare(rules, base, head)
	scope, err := g.Scope(t.Context(), snapshot)
	require.NoError(t, err)
	return &subject{title: "push to origin/main", scope: scope, change: evidence.New(g.Repo, snapshot, scope).Local(), number: 1, count: 1}
}

func numbered(lines int, changed ...int) string {
	text := make([]string, lines)
	for i := range text {
		text[i] = fmt.Sprintf("step_%d()\n", i+1)
	}
	for _, n := range changed {
		text[n-1] = fmt.Sprintf("changed_%d()\n", n)
	}
	return strings.Join(text, "")
}

func choices(n int, filler string) []string {
	var all []string
	for i := range n {
		all = append(all, fmt.Sprintf("%s choice_%d.", filler, i+1))
	}
	return all
}

func ask(about *subject, q quiz.Shown) scene {
	return scene{subject: about, phase: asking, view: quiz.View{Total: 2, Question: &q}}
}

// A driver works a model as the program does, drawing after every message.
type driver struct {
	*model
	actions chan action
}

func drive(s scene) driver {
	actions := make(chan action, 1)
	d := driver{newModel(s, actions, func(error) {}, true), actions}
	d.View()
	return d
}

func (d driver) send(messages ...tea.Msg) string {
	for _, msg := range messages {
		d.Update(msg)
		d.View()
	}
	return ansi.Strip(d.View().Content)
}

func typed(text string) (keys []tea.Msg) {
	for _, r := range text {
		keys = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	return keys
}

func pressed(code rune) tea.Msg { return tea.KeyPressMsg{Code: code} }

func TestChoicesGoByNumber(t *testing.T) {
	for _, c := range []struct {
		kind       quiz.Kind
		keys, want string
	}{
		{quiz.Choice, "3", "3"},
		{quiz.Choice, "32", "2"},
		{quiz.Choice, "12", "12"},
		{quiz.Choices, "1,2", "1,2"},
		{quiz.Choices, "3, 1 5", "1,3,5"},
		{quiz.Choices, "10,1", "1,10"},
		{quiz.Choices, "1,10", "1,10"},
		{quiz.Choices, "343", "4"},
		{quiz.Choices, "jj jx", "2,3"},
		{quiz.Choices, "0git status", ""},
	} {
		chooser := newChooser(&quiz.Shown{Kind: c.kind, Choices: choices(12, "")})
		for _, key := range typed(c.keys) {
			chooser.press(key.(tea.KeyPressMsg))
		}
		assert.Equal(t, c.want, chooser.answer(), c.keys)
	}
}

func TestCitedCodeIsOnTheScreen(t *testing.T) {
	about := subjectOf(t, gittest.Files{"a.py": numbered(300), "b.py": numbered(9)}, gittest.Files{"a.py": numbered(300, 20, 200)})
	for want, cites := range map[string][]quiz.Cite{
		"  20 + changed_20()":  nil,
		"▌200 + changed_200()": {{Path: "a.py", Start: 150, End: 210}},
		"▌200 - step_200()":    {{Path: "a.py", Old: true, Start: 200, End: 200}, {Path: "a.py", Start: 1, End: 60}},
		"▌5   step_5()":        {{Path: "b.py", Start: 5, End: 5}},
		" 20 + changed_20()":   {{Path: "a.py", Start: 900, End: 901}},
	} {
		screen := drive(ask(about, quiz.Shown{ID: "q", Kind: quiz.Choice, Prompt: "Which?", Choices: choices(8, "a"), Path: "a.py", Cites: cites})).send()
		assert.Contains(t, screen, want)
		assert.Contains(t, screen, "choice_8.")
	}
}

func TestEveryPartOfALongQuestionCanBeReached(t *testing.T) {
	about := subjectOf(t, nil, gittest.Files{"a.py": numbered(3)})
	d := drive(ask(about, quiz.Shown{ID: "q", Kind: quiz.Choices, Prompt: numbered(30), Choices: choices(9, strings.Repeat("long ", 30))}))
	seen := d.send()
	for range 80 {
		seen += d.send(pressed(tea.KeyDown))
	}
	for _, want := range append(choices(9, ""), strings.Fields(numbered(30))...) {
		assert.Contains(t, seen, want)
	}
	for range 80 {
		d.send(pressed(tea.KeyUp))
	}
	assert.Contains(t, d.send(), "step_1()")
}

func TestALongAnswerShowsItsEnd(t *testing.T) {
	d := drive(ask(subjectOf(t, nil, gittest.Files{"a.py": "x\n"}), quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"}))
	assert.Contains(t, d.send(typed("first "+strings.Repeat("word ", 45))...), "first", "the field grows")
	assert.Contains(t, d.send(tea.PasteMsg{Content: numbered(150)}, tea.PasteMsg{Content: "last"}), "last")
	assert.Contains(t, d.send(tea.PasteMsg{Content: strings.Repeat("x", quiz.MaxAnswer)}), "over the limit")
	d.send(pressed(tea.KeyEnter), enter(1))
	assert.Contains(t, (<-d.actions).text, numbered(150)+"last")
}

func TestAnAnswerThatFitsIsShownWhole(t *testing.T) {
	question := ask(subjectOf(t, nil, gittest.Files{"a.py": "x\n"}), quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"})
	assert.Contains(t, drive(question).send(tea.PasteMsg{Content: numbered(3) + "last"}), "step_1()")
	assert.Contains(t, drive(question).send(tea.PasteMsg{Content: numbered(20) + "last"}), "step_17()")
	newLine := tea.KeyPressMsg{Code: 'j', Mod: tea.ModCtrl}
	assert.Contains(t, drive(question).send(append(typed("first"), newLine, newLine, newLine)...), "first")
}

func TestANarrowScreenNamesTheWayOut(t *testing.T) {
	d := drive(ask(subjectOf(t, nil, gittest.Files{"a.py": numbered(50)}), quiz.Shown{ID: "q", Kind: quiz.Choices, Choices: choices(4, "")}))
	assert.Contains(t, d.send(tea.WindowSizeMsg{Width: 44, Height: 14}), "esc more")
}

func TestAnAnswerMayStartBeforeItsQuestionComes(t *testing.T) {
	about := subjectOf(t, nil, gittest.Files{"a.py": "x\n"})
	next := ask(about, quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"})
	next.last = &outcome{subject: about, question: &quiz.Shown{Kind: quiz.Text}, headline: "Not quite"}
	d := drive(scene{subject: about, phase: working, last: next.last})
	assert.Contains(t, d.send(typed("it is ")...), "Not quite")
	d.send(next)
	assert.Contains(t, d.send(typed("sent twice")...), "it is sent twice")
}

func TestTheDiffReadsOnlyWhatItShows(t *testing.T) {
	files := gittest.Files{"00.js": strings.Repeat("f(x);", 200_000)}
	for i := range 60 {
		files[fmt.Sprintf("%02d.py", i)] = numbered(10 + i)
	}
	d := drive(ask(subjectOf(t, nil, files), quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"}))
	assert.Contains(t, d.send(pressed(tea.KeyTab)), "999000 more bytes")
	assert.Contains(t, d.send(pressed(tea.KeyEnd)), "69 + step_69()")
	assert.Contains(t, d.send(pressed(tea.KeyLeft), pressed(tea.KeyLeft)), "── 58.py")
	assert.Nil(t, d.diff.sections[30].loaded)
}

func TestPagingMissesNoLine(t *testing.T) {
	text := numbered(40) + strings.Repeat("wide ", 60) + "wrapped_end\n" + strings.ReplaceAll(numbered(40), "step", "more")
	about := subjectOf(t, nil, gittest.Files{"a.py": text, "b.py": "other()\n"})
	for _, keys := range [][2]rune{{tea.KeyHome, tea.KeyPgDown}, {tea.KeyEnd, tea.KeyPgUp}} {
		d := drive(ask(about, quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"}))
		seen := d.send(pressed(tea.KeyTab), pressed(keys[0]))
		for range 6 {
			seen += d.send(pressed(keys[1]))
		}
		for _, word := range strings.Fields(text + "other()") {
			assert.Contains(t, seen, word)
		}
	}
}

func TestAnyKeysInAnyScenesFitTheScreen(t *testing.T) {
	const hostile = "\x1b]0;title\a\u202e 日本語\t`x`\r\n"
	about := subjectOf(t, gittest.Files{"a.go": numbered(50)},
		gittest.Files{"a.go": numbered(50, 7) + strings.Repeat(hostile[:len(hostile)-2], 20), "b.bin": "\x00", "c.txt": ""})
	text := quiz.Shown{ID: "t", Kind: quiz.Text, Prompt: strings.Repeat(hostile, 20), Path: "gone", Draft: hostile}
	many := quiz.Shown{ID: "m", Kind: quiz.Choices, Prompt: hostile, Choices: choices(12, hostile), Cites: []quiz.Cite{{Path: "a.go", Start: 5, End: 99}, {Path: hostile}}}
	last := &outcome{subject: about, question: &many, answer: "1,2", headline: "Not quite", feedback: strings.Repeat(hostile, 30)}
	messages := append(typed("1x efdsmwnpG"),
		ask(about, text), ask(about, many), tea.PasteMsg{Content: hostile}, enter(1), tea.BackgroundColorMsg{Color: color.White},
		scene{subject: about, phase: working, last: last},
		scene{subject: about, phase: asking, last: last, notice: &notice{hostile}, view: quiz.View{Question: &text, CoolUntil: time.Now().Add(time.Hour)}},
		scene{subject: about, phase: failed, failure: errors.New(hostile), view: quiz.View{CanUseBuiltin: true}},
		scene{subject: about, phase: held, last: last}, scene{subject: about, phase: finished, last: last},
	)
	for _, code := range []rune{tea.KeyTab, tea.KeyEscape, tea.KeyEnter, tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown} {
		messages = append(messages, pressed(code))
	}
	rapid.Check(t, func(t *rapid.T) {
		d := drive(ask(about, many))
		size := tea.WindowSizeMsg{Width: rapid.IntRange(20, 160).Draw(t, "width"), Height: rapid.IntRange(8, 40).Draw(t, "height")}
		d.send(size)
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(messages)-1), 8, 20).Draw(t, "messages") {
			d.Update(messages[i])
			screen := d.View().Content
			require.NotContains(t, screen, "\x1b]")
			require.False(t, strings.ContainsAny(screen, "\a\r\t\u202e"))
			lines := strings.Split(screen, "\n")
			require.Len(t, lines, size.Height)
			for _, line := range lines {
				require.LessOrEqual(t, ansi.StringWidth(line), size.Width)
			}
		}
	})
}

func BenchmarkFirstScreen(b *testing.B) {
	for _, size := range []int{1, 2000} {
		files := gittest.Files{}
		for i := range size {
			files[fmt.Sprintf("%d.py", i)] = numbered(100 + i%7)
		}
		about := subjectOf(b, nil, files)
		b.Run(fmt.Sprint(size, " files"), func(b *testing.B) {
			for b.Loop() {
				drive(ask(about, quiz.Shown{ID: "q", Kind: quiz.Text, Prompt: "Why?"})).send(pressed(tea.KeyTab))
			}
		})
	}
}

func TestNamesInErrorsKeepTheirSpelling(t *testing.T) {
	for message, want := range map[string]string{
		"openai-compatible: no reply": "openai-compatible: no reply",
		"ollama: no reply":            "ollama: no reply",
		"sphinx.model is not set":     "sphinx.model is not set",
		"git cat-file: bad object":    "git cat-file: bad object",
		"the examiner command failed": "The examiner command failed",
		"left out: 1 ignored":         "Left out: 1 ignored",
	} {
		assert.Equal(t, want, describe(errors.New(message)))
	}
}
