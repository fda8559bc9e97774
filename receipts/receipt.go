package receipts

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// Outcome says how a snapshot came to pass.
type Outcome string

// The outcomes. A skip is none of them: it leaves no receipt.
const (
	Passed  Outcome = "passed"  // its check was answered
	Carried Outcome = "carried" // its edits were passed before
	Exempt  Outcome = "exempt"  // it had nothing to ask about
)

// Inputs are the hashes of what, besides commits, a snapshot depends on.
type Inputs struct {
	Policy  string `json:"policy"`
	Ignore  string `json:"ignore"`
	Context string `json:"context"`
	// Staged identifies the staged edits of a commit.
	Staged string `json:"staged,omitempty"`
}

// A Receipt records that a snapshot passed.
type Receipt struct {
	// ID is the snapshot's.
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	Event   string  `json:"event"`
	Remote  string  `json:"remote"`
	URL     string  `json:"url"`
	Ref     string  `json:"ref"`
	Base    string  `json:"base"`
	Head    string  `json:"head"`
	Inputs  Inputs  `json:"inputs"`
	// Lineage is the same for all the snapshots between which edits can carry.
	Lineage string `json:"lineage"`
	Level   string `json:"level"`

	// Examiner names who examined, joined by "+" if several did; Via names the
	// front end.
	Examiner string `json:"examiner"`
	Via      string `json:"via"`
	Misses   int    `json:"misses"`

	// Edits are the edits as they were shown. Carried are those that the
	// receipts named in Parents had passed.
	Edits   []gitx.Edit `json:"edits,omitempty"`
	Carried []gitx.Edit `json:"carried,omitempty"`
	Parents []string    `json:"parents,omitempty"`

	// Held is set while the person has not yet said that git may go on.
	Held      bool      `json:"held,omitempty"`
	PassedAt  time.Time `json:"passedAt"`
	ExpiresAt time.Time `json:"expiresAt"`
	// EditsExpireAt is set if Edits outlast the receipt, which expires with the
	// first of its parents.
	EditsExpireAt time.Time `json:"editsExpireAt,omitzero"`
}

// EditsExpiry returns until when the receipt's own edits can be carried.
func (r *Receipt) EditsExpiry() time.Time {
	if r.EditsExpireAt.IsZero() {
		return r.ExpiresAt
	}
	return r.EditsExpireAt
}

// clockSlack is how far the clock may have been set back since a record was
// made. One from further ahead was made under a wrong clock, and would never
// expire.
const clockSlack = 24 * time.Hour

func within(now, start, end time.Time) bool {
	return now.After(start.Add(-clockSlack)) && now.Before(end)
}

// Live reports whether the receipt is unexpired.
func (r *Receipt) Live(now time.Time) bool { return within(now, r.PassedAt, r.ExpiresAt) }

// UsedModel reports whether an examiner other than the built-in one took part.
func (r *Receipt) UsedModel() bool {
	return slices.ContainsFunc(strings.Split(r.Examiner, "+"), func(name string) bool {
		return name != "" && name != "builtin"
	})
}

// Receipt returns a snapshot's receipt, live or not, or nil if it has none.
func (tx *Tx) Receipt(id string) (*Receipt, error) {
	r := &Receipt{}
	if found, err := tx.getByID("receipts", id, r, &r.ID); !found {
		return nil, err
	}
	return r, nil
}

// getByID reads a record that must be named after the id that it holds.
func (tx *Tx) getByID(folder, id string, value any, heldID *string) (bool, error) {
	if strings.Trim(id, "0123456789abcdef") != "" {
		return false, nil
	}
	name := folder + "/" + id
	found, err := tx.Get(name, value)
	if found && *heldID != id {
		tx.store.warn(name, damaged(tx.store.path(name+".json"), errors.New("it is another snapshot's record")))
		return false, nil
	}
	return found, err
}

// PutReceipt saves a receipt.
func (tx *Tx) PutReceipt(r *Receipt) error {
	if err := tx.addToIndex(r); err != nil {
		return err
	}
	return tx.Put("receipts/"+r.ID, r)
}

// Receipts returns every receipt that can be read, newest first.
func (tx *Tx) Receipts() []*Receipt {
	all := list(tx, "receipts", tx.Receipt)
	slices.SortFunc(all, func(a, b *Receipt) int { return cmp.Or(b.PassedAt.Compare(a.PassedAt), cmp.Compare(a.ID, b.ID)) })
	return all
}

func list[T any](tx *Tx, folder string, get func(id string) (*T, error)) []*T {
	var all []*T
	for _, id := range tx.names(folder) {
		if value, err := get(id); err != nil {
			tx.store.warn(folder+"/"+id, err)
		} else if value != nil {
			all = append(all, value)
		}
	}
	return all
}
