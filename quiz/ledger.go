package quiz

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/blake3"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// The ledger holds what happened in unfinished checks. Each mark belongs to the
// start of an edit, its path and old blob, rather than to a snapshot, so that
// amending a commit resets nothing. A pass clears the marks of its edits.
type ledger struct {
	// Secret makes the examiner's seeds unpredictable.
	Secret string `json:"secret"`
	Marks  []mark `json:"marks,omitempty"`
}

// A mark is a closed question or, with none, the end of a round.
type mark struct {
	Start string `json:"start"`
	// Added is the blob of a new file, which follows it through a rename.
	Added string    `json:"added,omitempty"`
	At    time.Time `json:"at"`
	ID    string    `json:"id,omitempty"`
	// Question has no key.
	Question *Question `json:"question,omitempty"`
	Missed   bool      `json:"missed,omitempty"`
	Feedback []string  `json:"feedback,omitempty"`
}

const (
	markLife  = 7 * 24 * time.Hour
	marksKept = 300

	missesBeforeCoolDown = 3
	firstCoolDown        = time.Minute
	mostDoublings        = 6
)

func startOf(e gitx.Edit) string {
	sum := blake3.Sum256([]byte(e.Old.Blob + "\x00" + e.Path))
	return hex.EncodeToString(sum[:12])
}

func (b *book) owns(m mark) bool {
	if b.starts == nil {
		b.starts = make(map[string]bool, len(b.edits))
		for _, e := range b.edits {
			b.starts[startOf(e)] = true
			if !e.Old.Exists() {
				b.starts[e.New.Blob] = true
			}
		}
	}
	return (b.starts[m.Start] || b.starts[m.Added]) && b.now.Sub(m.At) < markLife
}

// marks returns the marks of this check's edits, oldest first.
func (b *book) marks() []mark {
	return slices.DeleteFunc(slices.Clone(b.ledger.Marks), func(m mark) bool { return !b.owns(m) })
}

func (b *book) addMark(path string, m mark) {
	edit := max(slices.IndexFunc(b.edits, func(e gitx.Edit) bool { return e.Path == path }), 0)
	m.Start, m.At = startOf(b.edits[edit]), b.now
	if !b.edits[edit].Old.Exists() {
		m.Added = b.edits[edit].New.Blob
	}
	marks := slices.DeleteFunc(b.ledger.Marks, func(m mark) bool { return b.now.Sub(m.At) >= markLife })
	b.ledger.Marks = append(marks[max(len(marks)-marksKept, 0):], m)
}

// close ends the open question.
func (b *book) close(missed bool, feedback string) {
	open := b.Open
	q := open.Question
	q.Key = Key{}
	b.addMark(q.Path, mark{ID: open.ID, Question: &q, Missed: missed, Feedback: append(open.Feedback, feedback)})
	if b.Open, b.Missed = nil, nil; missed {
		b.Missed, open.Disputed = open, false // its grading can be disputed in turn
	}
}

// forgive takes back the miss of a question.
func (b *book) forgive(id string) {
	for i, m := range b.ledger.Marks {
		if m.ID == id {
			b.ledger.Marks[i].Missed = false
		}
	}
}

func (b *book) clearMarks() { b.ledger.Marks = slices.DeleteFunc(b.ledger.Marks, b.owns) }

func (b *book) count(is func(mark) bool) int {
	return len(slices.DeleteFunc(b.marks(), func(m mark) bool { return !is(m) }))
}

func (b *book) misses() int { return b.count(func(m mark) bool { return m.Missed }) }

func (b *book) round() int { return b.count(func(m mark) bool { return m.Question == nil }) }

func (b *book) asked() []Question {
	var asked []Question
	for _, m := range b.marks() {
		if m.Question != nil {
			asked = append(asked, *m.Question)
		}
	}
	return asked
}

func sameQuestion(a, b Question) bool {
	return a.Round == b.Round && a.Prompt == b.Prompt && a.Path == b.Path && slices.Equal(a.Choices, b.Choices)
}

func (b *book) wasAsked(q Question) bool {
	return slices.ContainsFunc(b.asked(), func(asked Question) bool { return sameQuestion(asked, q) })
}

// coolUntil returns when the cool-down ends, or zero if none is running. One
// starts at the third miss and at each after it, and when the questions are used
// up after a miss.
func (b *book) coolUntil() time.Time {
	var until time.Time
	misses, rests := 0, 0
	for _, m := range b.marks() {
		doublings := -1
		if m.Missed {
			misses++
			doublings = misses - missesBeforeCoolDown
		} else if m.Question == nil && misses > 0 {
			doublings = rests
			rests++
		}
		if doublings < 0 {
			continue
		}
		// A mark from the future means that the clock was set back.
		end := m.At.Add(firstCoolDown << min(doublings, mostDoublings))
		if end.After(until) && !m.At.After(b.now.Add(firstCoolDown)) {
			until = end
		}
	}
	if b.practice || !until.After(b.now) {
		return time.Time{}
	}
	return until
}

// seed is the same until a question is closed, so an amend draws no new one.
func (b *book) seed() uint64 {
	if b.ledger.Secret == "" {
		b.ledger.Secret = rand.Text()
	}
	sum := blake3.Sum256(fmt.Appendf(nil, "%s %s %d", b.ledger.Secret, startOf(b.edits[0]), len(b.marks())))
	return binary.BigEndian.Uint64(sum[:])
}
