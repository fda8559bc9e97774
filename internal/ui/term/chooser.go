package term

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/quiz"
)

// A chooser picks choices by number or with the arrow keys. Typing an answer as
// 'git sphinx answer' takes it, such as "1,3", picks the same choices.
type chooser struct {
	choices []string
	many    bool
	picked  []bool
	// cursor is -1 until a key is pressed, so that no choice is suggested.
	cursor int
	// number is what the digits just typed come to, and typing whether the last
	// key was part of a list of numbers.
	number int
	typing bool
}

func newChooser(q *quiz.Shown) *chooser {
	return &chooser{choices: q.Choices, many: q.Kind == quiz.Choices, picked: make([]bool, len(q.Choices)), cursor: -1}
}

func (c *chooser) press(key tea.KeyPressMsg) {
	number, typing := c.number, c.typing
	c.number, c.typing = 0, false
	switch name := key.String(); name {
	case "up", "k":
		c.move(max(c.cursor-1, 0))
	case "down", "j":
		c.move(min(c.cursor+1, len(c.choices)-1))
	case ",":
		c.typing = true
	case "space", "x":
		if !typing && c.cursor >= 0 {
			c.pick(c.cursor)
		}
	default:
		if digit, err := strconv.Atoi(name); err == nil {
			c.digit(number, digit)
		}
	}
}

// digit takes a second digit as part of one number, if there is such a choice.
func (c *chooser) digit(before, digit int) {
	n := digit
	if longer := before*10 + digit; before > 0 && longer <= len(c.choices) {
		c.pick(before - 1) // takes back the first digit
		n = longer
	}
	if n >= 1 && n <= len(c.choices) {
		c.pick(n - 1)
		c.number, c.typing = n, true
	}
}

func (c *chooser) move(to int) {
	if c.cursor = to; !c.many {
		c.pick(to)
	}
}

func (c *chooser) pick(i int) {
	if !c.many {
		clear(c.picked)
	}
	c.cursor, c.picked[i] = i, !c.picked[i]
}

func (c *chooser) answer() string {
	var numbers []string
	for i, picked := range c.picked {
		if picked {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	return strings.Join(numbers, ",")
}

// view returns the lines, and where among them the cursor's choice starts and
// ends. With compact set, short choices share lines.
func (c *chooser) view(width int, compact bool) (lines []string, start, end int) {
	rows := (len(c.choices) + 1) / 2
	if compact && !slices.ContainsFunc(c.choices, func(choice string) bool { return len(c.paint(0, choice, width/2-1)) > 1 }) {
		lines = make([]string, rows)
		for i, choice := range c.choices {
			lines[i%rows] += fit(c.paint(i, choice, width/2-1)[0], width/2)
		}
		return lines, max(c.cursor, 0) % rows, max(c.cursor, 0)%rows + 1
	}
	for i, choice := range c.choices {
		painted := c.paint(i, choice, width)
		if i == c.cursor {
			start, end = len(lines), len(lines)+len(painted)
		}
		lines = append(lines, painted...)
	}
	return lines, start, end
}

func (c *chooser) paint(i int, choice string, width int) []string {
	pointer, box, text := "  ", faintInk.on("( )"), plainInk
	if i == c.cursor {
		pointer = accentInk.on("› ")
	}
	switch {
	case c.picked[i] && c.many:
		box, text = accentInk.on("[x]"), strongInk
	case c.picked[i]:
		box, text = accentInk.on("(•)"), strongInk
	case c.many:
		box = faintInk.on("[ ]")
	}
	prefix := pointer + warnInk.on(fmt.Sprintf("%*d ", len(strconv.Itoa(len(c.choices))), i+1)) + box + " "
	return hang(prefix, prose(choice, text, width-ansi.StringWidth(prefix)))
}
