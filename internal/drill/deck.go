// Package drill keeps the questions that a person has been asked, and brings them
// back at growing intervals. The deck never leaves the repository's store.
package drill

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/zeebo/blake3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

const (
	record = "drill"
	// The deck is bounded by its cards' number and size.
	mostCards   = 200
	largestCard = 16 << 10

	day = 24 * time.Hour
)

// intervals are the waits after each right answer in a row. One more right answer
// retires the card.
var intervals = [...]time.Duration{day, 3 * day, 7 * day, 21 * day, 60 * day}

// A Card is a question that was closed, so its key is no longer private.
type Card struct {
	ID       string        `json:"id"`
	Question quiz.Question `json:"question"`
	// Base, Head and Files pin the code that it is about.
	Base  string      `json:"base"`
	Head  string      `json:"head"`
	Files []gate.File `json:"files"`

	FirstAsked time.Time `json:"firstAsked"`
	Due        time.Time `json:"due"`
	// Streak counts the right answers since the last miss.
	Streak int `json:"streak"`
}

// Missed reports whether the card was missed when it was last asked.
func (c Card) Missed() bool { return c.Streak == 0 }

type deck struct {
	Cards []Card `json:"cards"`
}

// Cards returns the deck in the order to drill it: the missed first, then by when
// they are due.
func Cards(ctx context.Context, store *receipts.Store) ([]Card, error) {
	var d deck
	err := store.View(ctx, func(tx *receipts.Tx) error {
		_, err := tx.Get(record, &d)
		return err
	})
	slices.SortStableFunc(d.Cards, func(a, b Card) int {
		return cmp.Or(min(a.Streak, 1)-min(b.Streak, 1), a.Due.Compare(b.Due))
	})
	return d.Cards, err
}

// Remember notes how a question about a check was closed, on a new card or on
// the one that it has.
func Remember(ctx context.Context, store *receipts.Store, c *gate.Check, q quiz.Question, missed bool) error {
	card := newCard(c, q)
	if encoded, err := json.Marshal(card); err != nil || len(encoded) > largestCard {
		return err
	}
	return change(ctx, store, func(d *deck, now time.Time) {
		card.FirstAsked, card.Due = now, now
		if i := slices.IndexFunc(d.Cards, func(other Card) bool { return other.ID == card.ID }); i >= 0 {
			card = d.Cards[i]
			d.Cards = slices.Delete(d.Cards, i, i+1)
		}
		if retired := card.schedule(missed, now); !retired {
			d.add(card)
		}
	})
}

// Forget removes cards, by id.
func Forget(ctx context.Context, store *receipts.Store, ids ...string) error {
	return change(ctx, store, func(d *deck, _ time.Time) {
		d.Cards = slices.DeleteFunc(d.Cards, func(c Card) bool { return slices.Contains(ids, c.ID) })
	})
}

func change(ctx context.Context, store *receipts.Store, edit func(d *deck, now time.Time)) error {
	return store.Update(ctx, func(tx *receipts.Tx) error {
		var d deck
		if _, err := tx.Get(record, &d); err != nil {
			return err
		}
		edit(&d, tx.Now().UTC())
		return tx.Put(record, d)
	})
}

// newCard keeps the files that a question names or, if it names none of the
// scope's, the first few.
func newCard(c *gate.Check, q quiz.Question) Card {
	card := Card{Question: q, Base: c.Snapshot.Base, Head: c.Snapshot.Head}
	for _, f := range c.Scope.Files {
		if f.Edit.Path == q.Path || slices.ContainsFunc(q.Cites, func(cite quiz.Cite) bool { return cite.Path == f.Edit.Path }) {
			card.Files = append(card.Files, f)
		}
	}
	if card.Files == nil {
		card.Files = c.Scope.Files[:min(len(c.Scope.Files), 10)]
	}
	identity, _ := json.Marshal([]any{q.Prompt, q.Choices, card.Files}) // these always encode
	sum := blake3.Sum256(identity)
	card.ID = hex.EncodeToString(sum[:6])
	return card
}

// schedule sets when a card comes back. A right answer before its time proves
// little, and changes nothing.
func (c *Card) schedule(missed bool, now time.Time) (retired bool) {
	switch {
	case missed:
		c.Streak, c.Due = 0, now
	case c.Due.After(now):
	case c.Streak < 0 || c.Streak >= len(intervals):
		return true
	default:
		c.Streak, c.Due = c.Streak+1, now.Add(intervals[c.Streak])
	}
	return false
}

// add makes room by dropping the card that was touched longest ago, sparing the
// missed ones while it can.
func (d *deck) add(card Card) {
	for len(d.Cards) >= mostCards {
		i := max(slices.IndexFunc(d.Cards, func(c Card) bool { return !c.Missed() }), 0)
		d.Cards = slices.Delete(d.Cards, i, i+1)
	}
	d.Cards = append(d.Cards, card)
}
