package receipts

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// The index finds the receipts that passed an edit without opening the others.
// Each line is a receipt's id, then a key for the start of each of its edits.
// It is only a pointer: what it names is read and compared, so damage to it can
// never grant a pass, and it is rebuilt from the receipts.
const indexFile = "index-1"

func indexKey(lineage, path string, old gitx.Side) string {
	sum := blake3.Sum256([]byte(lineage + old.Mode + old.Blob + "\x00" + path))
	return hex.EncodeToString(sum[:6])
}

func indexLine(r *Receipt) []byte {
	line := []byte(r.ID)
	for _, e := range r.Edits {
		line = append(append(line, ' '), indexKey(r.Lineage, e.Path, e.Old)...)
	}
	return append(line, '\n')
}

// index returns the index, made anew if the saved one is missing or malformed.
func (tx *Tx) index() (content []byte, saved bool) {
	content, _ = tx.read(indexFile) // unread, it is as good as missing
	const idLength = 64
	saved = len(content) > 0
	for line := range bytes.Lines(content) {
		saved = saved && len(line) > idLength && line[len(line)-1] == '\n' && (line[idLength] == ' ' || line[idLength] == '\n')
	}
	if saved {
		return content, true
	}
	content = []byte{}
	for _, r := range slices.Backward(tx.Receipts()) {
		content = append(content, indexLine(r)...)
	}
	return content, false
}

func (tx *Tx) addToIndex(r *Receipt) error {
	if !tx.indexed {
		if content, saved := tx.index(); !saved {
			tx.writes = append(tx.writes, write{file: indexFile, content: content})
		}
		tx.indexed = true
	}
	return tx.queue(write{file: indexFile, content: indexLine(r), appends: true})
}

// A Pass is an edit that was shown and passed, with its receipt.
type Pass struct {
	Edit    gitx.Edit
	Receipt *Receipt
}

// Passes returns a function that finds the passes, unexpired and of one
// lineage, of edits to a path that start at a side. It may be called until the
// transaction ends.
func (tx *Tx) Passes(lineage string) func(path string, old gitx.Side) []Pass {
	content, _ := tx.index()
	p := &passFinder{tx: tx, lineage: lineage, index: string(content), byPath: map[string]map[string][]Pass{}}
	return p.find
}

type passFinder struct {
	tx      *Tx
	lineage string
	index   string
	scans   int
	byKey   map[string][]string          // receipt ids, once the index is parsed
	byPath  map[string]map[string][]Pass // by receipt id
}

func (p *passFinder) find(path string, old gitx.Side) []Pass {
	var found []Pass
	for _, id := range p.lookUp(indexKey(p.lineage, path, old)) {
		for _, pass := range p.passesOf(id)[path] {
			if pass.Edit.Old == old {
				found = append(found, pass)
			}
		}
	}
	return found
}

// lookUp searches the text for the few keys of a usual change, and parses it
// only for a large one.
func (p *passFinder) lookUp(key string) []string {
	const worthParsing = 32
	if p.scans++; p.scans == worthParsing {
		p.byKey = map[string][]string{}
		for line := range strings.Lines(p.index) {
			id, keys, _ := strings.Cut(line, " ")
			for key := range strings.FieldsSeq(keys) {
				p.byKey[key] = append(p.byKey[key], id)
			}
		}
	}
	if p.byKey != nil {
		return slices.Compact(p.byKey[key])
	}
	var ids []string
	for at := 0; ; at += len(key) {
		next := strings.Index(p.index[at:], key)
		if next < 0 {
			return slices.Compact(ids)
		}
		at += next
		id, _, _ := strings.Cut(p.index[strings.LastIndexByte(p.index[:at], '\n')+1:], " ")
		ids = append(ids, id)
	}
}

func (p *passFinder) passesOf(id string) map[string][]Pass {
	passes, loaded := p.byPath[id]
	if loaded {
		return passes
	}
	r, err := p.tx.Receipt(id)
	if err != nil {
		p.tx.store.warn("receipts/"+id, err)
	}
	if r != nil && r.Lineage == p.lineage && within(p.tx.Now(), r.PassedAt, r.EditsExpiry()) {
		passes = make(map[string][]Pass, len(r.Edits))
		for _, e := range r.Edits {
			passes[e.Path] = append(passes[e.Path], Pass{Edit: e, Receipt: r})
		}
	}
	p.byPath[id] = passes
	return passes
}
