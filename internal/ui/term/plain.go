package term

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// plain is the display that only ever adds lines, with no escape sequence and no
// drawing, for screen readers and simple terminals. It says each thing once.
type plain struct {
	in  *lineReader
	out io.Writer
	// width is where prose is wrapped, or 0 for nowhere.
	width int

	scene scene
	// asked is the id of the question that was printed last.
	asked   string
	cooling bool
	// endAnnouncement makes sure that no announcement is still to come.
	endAnnouncement func()
}

const (
	// excerptRows is the most rows of code that are printed with a question.
	excerptRows = 60
	// diffRows is the most that are printed for a diff, unless it is one file's.
	diffRows = 600
)

func newPlain(in *lineReader, out io.Writer, width int) *plain {
	return &plain{in: in, out: out, width: width, endAnnouncement: func() {}}
}

// PrintQuestion writes a check's open question and its code, as plain mode does.
func PrintQuestion(out io.Writer, change *evidence.Change, view quiz.View) {
	p := &plain{out: out, scene: scene{view: view, subject: &subject{change: change}}}
	p.question()
}

func (p *plain) say(format string, args ...any) {
	text := safe.Text(fmt.Sprintf(format, args...))
	if p.width > 0 {
		text = ansi.Wordwrap(text, p.width-1, "")
	}
	fmt.Fprintln(p.out, text)
}

func (p *plain) show(s scene) {
	p.endAnnouncement()
	before := p.scene
	p.scene = s
	if s.last != before.last {
		p.outcome(s.last)
	}
	if s.notice != before.notice && s.notice != nil {
		p.say("\n%s", s.notice.text)
	}
	if s.subject != before.subject {
		p.heading()
	}
	switch s.phase {
	case working:
		p.announce(s.work)
	case asking:
		if p.asked != s.view.Question.ID {
			p.question()
			p.instructions()
		}
		p.coolDown()
	case failed:
		p.say("\nThat did not work, and has cost you nothing.\n%s", describe(s.failure))
		p.help()
	case held:
		p.say("\n%s Type yes or no.", s.goOnQuestion())
	}
}

// announce says what is being waited for, if the wait turns out to be long.
func (p *plain) announce(work string) {
	said := make(chan struct{})
	timer := time.AfterFunc(2*patience, func() {
		defer close(said)
		p.say("%s...", work)
	})
	p.endAnnouncement = sync.OnceFunc(func() {
		if !timer.Stop() {
			<-said
		}
	})
}

func (p *plain) outcome(o *outcome) {
	p.say("\n%s", strings.TrimSpace(o.headline+". "+o.feedback))
}

func (p *plain) heading() {
	about := p.scene.subject
	added, deleted := about.scope.Lines()
	p.say("\ngit sphinx: %s. %s, %s added, %d deleted.",
		p.scene.heading(), say.Count(len(about.scope.Files), "file"), say.Count(added, "line"), deleted)
	if remarks := about.remarks(); remarks != "" {
		p.say("%s.", capitalised(remarks))
	}
}

// question puts the code first, so that the question is next to the prompt.
func (p *plain) question() {
	q := p.scene.view.Question
	p.asked = q.ID
	p.code(codeOf(p.scene.subject.change, q, usualContext), excerptRows)
	done, total := p.scene.progress()
	p.say("\nQuestion %d of %d. %s", done+1, total, q.Prompt)
	for i, choice := range q.Choices {
		p.say("  %d. %s", i+1, choice)
	}
}

func (p *plain) instructions() {
	how := map[quiz.Kind]string{
		quiz.Text: "Type your answer", quiz.Choice: "Type one number", quiz.Choices: "Type the numbers of all that apply, as in 1,3",
	}
	p.say("%s, or :help for the diff, an explanation and ways out.", how[p.scene.view.Question.Kind])
}

func (p *plain) coolDown() {
	left := p.scene.coolDown()
	if left > 0 && !p.cooling {
		p.say("Cooling down for %s. Read the change meanwhile with :diff. If it cannot wait, type :skip.", left)
	} else if left == 0 && p.cooling {
		p.say("\nThe cool-down is over.")
	}
	p.cooling = left > 0
}

// code prints sections, up to a number of rows.
func (p *plain) code(sections []*section, room int) {
	for i, s := range sections {
		if room <= 0 {
			p.say("\nNot shown: %s. Type :diff PATH for one.", say.Count(len(sections)-i, "more file"))
			return
		}
		name, detail := s.title()
		fmt.Fprintln(p.out, strings.TrimRight("\nFile "+name+", "+detail, ", "))
		rows := s.rows()
		for _, r := range rows[:min(len(rows), room)] {
			fmt.Fprintln(p.out, plainRow(s, r))
		}
		if room -= len(rows); room < 0 {
			p.say("Not shown: %s. Type :diff %s for all.", say.Count(-room, "more line"), name)
		}
	}
}

func plainRow(s *section, r row) string {
	if r.hunk == nil {
		return strings.Replace(r.remark, gap, "...", 1)
	}
	line := fmt.Sprintf("%*d %c ", s.digits, r.number(), r.line().Op)
	spans, omitted := s.spans(r)
	for _, span := range spans {
		line += span.Text
	}
	if omitted > 0 {
		line += fmt.Sprintf(" ... %d more bytes", omitted)
	}
	return strings.TrimRight(line, " ")
}

func (p *plain) help() {
	for _, o := range p.scene.offers() {
		p.say("  :%-9s%s", o.word, o.label)
	}
	p.say("  :diff     Show the whole diff, or with a path one file's")
	if p.scene.phase == asking {
		p.say("  :again    Show the question again\nEnd a line with \\ to go on in the next. Start with a space to send a colon.")
	}
}

func (p *plain) await(ctx context.Context) (action, error) {
	for p.scene.phase != finished {
		reply, err := p.read(ctx)
		act := action{}
		if err == nil {
			act, err = p.interpret(ctx, reply)
		}
		if errors.Is(err, io.EOF) {
			return action{verb: pause}, nil
		} else if err != nil || act.verb != 0 {
			return act, err
		}
	}
	return action{verb: leave}, nil
}

func (p *plain) read(ctx context.Context) (string, error) {
	fmt.Fprint(p.out, "> ")
	reply, err := p.in.reply(ctx)
	if err != nil || p.in.pasted == nil { // nothing has echoed a line break
		fmt.Fprintln(p.out)
	}
	return reply, err
}

// interpret returns the action that a reply asks for, or none.
func (p *plain) interpret(ctx context.Context, reply string) (action, error) {
	command, isCommand := strings.CutPrefix(reply, ":")
	if strings.TrimSpace(reply) == "" {
		return action{}, nil
	} else if !isCommand && p.scene.phase == asking {
		return action{verb: answer, question: p.asked, text: strings.TrimSpace(reply)}, nil
	}
	word, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
	word, rest = strings.ToLower(word), strings.TrimSpace(rest)
	offers := p.scene.offers()
	switch i := slices.IndexFunc(offers, func(o offer) bool { return word == o.word || word == string(o.key) }); {
	case i >= 0:
		return p.withReason(ctx, offers[i], rest)
	case word == "diff":
		p.diff(rest)
	case word == "again" && p.scene.phase == asking:
		p.question()
	default:
		p.help()
	}
	return action{}, nil
}

func (p *plain) withReason(ctx context.Context, o offer, reason string) (action, error) {
	if o.asks != "" && reason == "" {
		p.say("%s An empty line goes back.", o.asks)
		reply, err := p.read(ctx)
		if reason = strings.TrimSpace(reply); reason == "" {
			return action{}, err
		}
	}
	o.text = reason
	return o.action, nil
}

func (p *plain) diff(path string) {
	change := p.scene.subject.change
	if f, ok := change.File(path); ok {
		p.code([]*section{{change: change, path: f.Path, context: usualContext}}, wholeFile)
	} else if path != "" {
		p.say("%s is not among the files of this check.", path)
	} else {
		p.code(wholeDiff(change, usualContext), diffRows)
	}
}

func (p *plain) close(s summary) {
	if p.endAnnouncement(); s.last != p.scene.last {
		p.outcome(s.last)
	}
	for _, passed := range s.passed {
		p.say("%s.", passed)
	}
}
