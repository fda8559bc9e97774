package receipts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"
)

// Status is where a check stands.
type Status string

// The statuses. A check is saved with the first five; whether it has gone stale
// is decided anew on every look, since undoing the change revives it.
const (
	StatusPrepared Status = "prepared" // written ahead; git has not asked for it
	StatusPending  Status = "pending"
	StatusActive   Status = "active"
	StatusPassed   Status = "passed"
	StatusSkipped  Status = "skipped"
	StatusStale    Status = "stale"
)

// A Check is the envelope of one snapshot's quiz. Its status never releases git
// by itself: only a receipt or a skip does.
type Check struct {
	// ID is the snapshot's.
	ID        string    `json:"id"`
	Status    Status    `json:"status"`
	CreatedAt time.Time `json:"createdAt"`
	// AskedAt is when git or the person last asked for the check.
	AskedAt time.Time `json:"askedAt"`
	Skip    *Skip     `json:"skip,omitempty"`
	// Subject is the gate's account of what is checked, and Quiz is the quiz's
	// own state. Both are opaque here.
	Subject json.RawMessage `json:"subject"`
	Quiz    json.RawMessage `json:"quiz,omitempty"`
}

// A Skip lets one snapshot through unchecked.
type Skip struct {
	Reason    string    `json:"reason"`
	At        time.Time `json:"at"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Live reports whether there is a skip, and it is unexpired.
func (s *Skip) Live(now time.Time) bool { return s != nil && within(now, s.At, s.ExpiresAt) }

// Check returns a snapshot's check, or nil if it has none.
func (tx *Tx) Check(id string) (*Check, error) {
	c := &polledCheck{last: &tx.store.lastCheck}
	if found, err := tx.getByID("checks", id, c, &c.ID); !found {
		return nil, err
	}
	return &c.Check, nil
}

// A polledCheck is a check that is decoded only if it differs from the last one.
// Whoever waits for a check reads it ten times a second, and that of a large
// change has megabytes.
type polledCheck struct {
	Check
	last *atomic.Pointer[decodedCheck]
}

type decodedCheck struct {
	data  []byte
	check Check
}

func (p *polledCheck) decodeData(data []byte) error {
	known := p.last.Load()
	if known == nil || !bytes.Equal(known.data, data) {
		known = &decodedCheck{data: data}
		if err := json.Unmarshal(data, &known.check); err != nil {
			return err
		}
		p.last.Store(known)
	}
	p.Check = known.check
	p.Subject, p.Quiz = bytes.Clone(p.Subject), bytes.Clone(p.Quiz)
	if skip := p.Skip; skip != nil {
		p.Skip = new(*skip)
	}
	return nil
}

// PutCheck saves a check.
func (tx *Tx) PutCheck(c *Check) error { return tx.Put("checks/"+c.ID, c) }

// DeleteCheck removes a check.
func (tx *Tx) DeleteCheck(id string) error { return tx.Delete("checks/" + id) }

// Checks returns every check that can be read, the last asked for first.
func (tx *Tx) Checks() []*Check {
	all := list(tx, "checks", tx.Check)
	slices.SortFunc(all, func(a, b *Check) int { return cmp.Or(b.AskedAt.Compare(a.AskedAt), cmp.Compare(a.ID, b.ID)) })
	return all
}

// A Pause switches the gate off for a while.
type Pause struct {
	Reason string    `json:"reason,omitempty"`
	At     time.Time `json:"at"`
	// Until is zero for a pause that lasts until it is resumed.
	Until time.Time `json:"until,omitzero"`
}

// Pause returns the pause in force, or nil.
func (tx *Tx) Pause() (*Pause, error) {
	p := &Pause{}
	if found, err := tx.Get("pause", p); !found || !p.Until.IsZero() && !within(tx.Now(), p.At, p.Until) {
		return nil, err
	}
	return p, nil
}

// SetPause starts a pause or, given nil, ends it.
func (tx *Tx) SetPause(p *Pause) error {
	if p == nil {
		return tx.Delete("pause")
	}
	return tx.Put("pause", p)
}
