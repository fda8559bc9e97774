package receipts

import (
	"bytes"
	"fmt"
	"time"
)

// Append adds value to the journal with a name such as "usage". Pruning keeps
// a journal's newest entries.
func (tx *Tx) Append(journal string, value any) error {
	line, err := encode(value)
	if err != nil {
		return err
	}
	return tx.queue(write{file: journal + ".jsonl", content: line, appends: true})
}

// Journal returns the saved entries of a journal, oldest first. Those that
// cannot be read go to [Store.Warn].
func Journal[T any](tx *Tx, journal string) []T {
	var entries []T
	for _, err := range readJournal(tx, journal, func(entry T) { entries = append(entries, entry) }) {
		tx.store.warn(journal+".jsonl", err)
	}
	return entries
}

func readJournal[T any](tx *Tx, journal string, visit func(T)) (faults []error) {
	path := tx.store.path(journal + ".jsonl")
	content, err := tx.read(journal + ".jsonl")
	if err != nil && !isAbsent(err) {
		return []error{damaged(path, err)}
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		var entry T
		if err := decode(fmt.Sprintf("%s:%d", path, number), line, &entry); err != nil {
			faults = append(faults, err)
			continue
		}
		visit(entry)
	}
	return faults
}

// Action is a kind of entry in the log.
type Action string

// What is logged: every way around the gate.
const (
	ActionSkip     Action = "skip"
	ActionPause    Action = "pause"
	ActionResume   Action = "resume"
	ActionPaused   Action = "paused"    // git went on unchecked during a pause
	ActionAdvisory Action = "advisory"  // git went on unchecked in advisory mode
	ActionOnDemand Action = "on-demand" // git went on unchecked in on-demand mode
)

// An Entry is one line of the log.
type Entry struct {
	At     time.Time `json:"at"`
	Action Action    `json:"action"`
	// ID, Event, Ref and Head are those of the snapshot, if there is one.
	ID     string `json:"id,omitempty"`
	Event  string `json:"event,omitempty"`
	Ref    string `json:"ref,omitempty"`
	Head   string `json:"head,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Log adds an entry to the log, dated now.
func (tx *Tx) Log(e Entry) error {
	e.At = tx.Now()
	return tx.Append("log", e)
}

// Entries returns the log, oldest first.
func (tx *Tx) Entries() []Entry { return Journal[Entry](tx, "log") }
