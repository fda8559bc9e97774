package receipts

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour

	// A record goes only when it is both old and not among the newest, so that
	// a clock set far ahead cannot empty the store.
	receiptGrace   = 30 * day // after it expires
	receiptsKept   = 200
	checkLife      = 14 * day // after it was last asked for
	checksKept     = 20
	journalEntries = 2000
)

// Prune removes old records, at most once a day. It leaves those that it cannot
// read, which may be a newer release's.
func (tx *Tx) Prune() error {
	var last time.Time
	if _, err := tx.Get("pruned", &last); err != nil || tx.Now().Sub(last).Abs() < day {
		return err
	}
	tx.pruneReceipts()
	for i, c := range tx.Checks() {
		if i >= checksKept && tx.Now().Sub(c.AskedAt) > checkLife && !c.Skip.Live(tx.Now()) {
			tx.remove("checks/" + c.ID + ".json")
		}
	}
	tx.pruneFiles()
	return tx.Put("pruned", tx.Now())
}

func (tx *Tx) remove(file string) { tx.writes = append(tx.writes, write{file: file}) }

func (tx *Tx) pruneReceipts() {
	index := []byte{}
	for i, r := range slices.Backward(tx.Receipts()) {
		if i >= receiptsKept && tx.Now().Sub(r.EditsExpiry()) > receiptGrace {
			tx.remove("receipts/" + r.ID + ".json")
		} else {
			index = append(index, indexLine(r)...)
		}
	}
	// Before this transaction's own additions to it.
	tx.writes = slices.Insert(tx.writes, 0, write{file: indexFile, content: index})
}

func (tx *Tx) pruneFiles() {
	// Under the lock, any temporary file is that of a writer that was killed.
	leftovers, _ := os.ReadDir(tx.store.path(tempFolder))
	for _, entry := range leftovers {
		tx.remove(tempFolder + "/" + entry.Name())
	}
	locks, _ := os.ReadDir(tx.store.path("locks"))
	for _, entry := range locks {
		if info, err := entry.Info(); err == nil && tx.Now().Sub(info.ModTime()) > checkLife {
			tx.remove("locks/" + entry.Name())
		}
	}
	files, _ := os.ReadDir(tx.store.dir)
	for _, entry := range files {
		if filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		content, _ := tx.read(entry.Name())
		if lines := slices.Collect(bytes.Lines(content)); len(lines) > journalEntries {
			kept := bytes.Join(lines[len(lines)-journalEntries:], nil)
			tx.writes = slices.Insert(tx.writes, 0, write{file: entry.Name(), content: kept})
		}
	}
}

// Faults reads every record, and returns a [DamageError] or a [VersionError] for
// each that cannot be read.
func (tx *Tx) Faults() []error {
	var faults []error
	_ = fs.WalkDir(os.DirFS(tx.store.dir), ".", func(file string, _ fs.DirEntry, _ error) error {
		if name, ok := strings.CutSuffix(file, ".jsonl"); ok {
			faults = append(faults, readJournal(tx, name, func(any) {})...)
		} else if name, ok := strings.CutSuffix(file, ".json"); ok {
			if _, err := tx.load(name, new(any)); err != nil {
				faults = append(faults, err)
			}
		}
		return nil
	})
	return faults
}
