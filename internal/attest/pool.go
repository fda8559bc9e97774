package attest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

// An attestation is a statement as it was found. It is decoded, and its signature
// checked, only when a chain may need it.
type attestation struct {
	Statement
	undecoded []byte
	blobs     pair
	// published is set if a remote was seen to have it.
	published bool

	checked bool
	key     sshsig.Key
	fault   error
}

// A pair is the blobs of a statement and of its signature.
type pair struct{ statement, signature string }

func (a *attestation) signedBy(ctx context.Context, repo *gitx.Repo) (sshsig.Key, error) {
	if !a.checked {
		var parts [2][]byte
		a.checked = true
		a.fault = readBlobs(ctx, repo, []string{a.blobs.statement, a.blobs.signature}, func(i int, data []byte) { parts[i] = data })
		if a.fault == nil {
			a.key, a.fault = sshsig.Verify(parts[0], parts[1])
		}
	}
	return a.key, a.fault
}

// A link is one edit of a chain. By is nil for an exempt edit that was judged
// just now.
type link struct {
	edit gitx.Edit
	by   *attestation
}

// A pool is every attestation at hand, valid or not, whatever ref it came in.
type pool struct {
	// mentions finds statements by the blob ids in their text. It is only a
	// pointer: what it misses can fail a range, but never pass one.
	mentions map[string][]*attestation
	// notes say what could not be read.
	notes []string
}

func (p *pool) add(a *attestation, data []byte) {
	a.undecoded = data
	for part := range bytes.SplitSeq(data, []byte(`"blob":"`)) {
		id, _, _ := bytes.Cut(part, []byte(`"`))
		if known := p.mentions[string(id)]; len(known) == 0 || known[len(known)-1] != a {
			p.mentions[string(id)] = append(known, a)
		}
	}
}

// touching returns the links that start or end at a side, unless it is no file.
func (p *pool) touching(side gitx.Side) []link {
	var links []link
	for _, a := range p.mentions[side.Blob] {
		if a.undecoded != nil {
			a.Statement, _ = decode(a.undecoded) // a damaged one has no edits
			a.undecoded = nil
		}
		for _, e := range a.Edits {
			if e.Old == side || e.New == side {
				links = append(links, link{e, a})
			}
		}
	}
	return links
}

// loadPool reads the local refs and those fetched from remotes, and the shelves
// at more commits.
func loadPool(ctx context.Context, repo *gitx.Repo, more ...string) (*pool, error) {
	found, err := listAttestations(ctx, repo, more)
	if err != nil {
		return nil, err
	}
	blobs := make([]string, len(found))
	for i, a := range found {
		blobs[i] = a.blobs.statement
	}
	p, unread := &pool{mentions: map[string][]*attestation{}}, len(found)
	current := fmt.Appendf(nil, `"%s%d"`, predicateType, formatVersion)
	var newer versionError
	err = readBlobs(ctx, repo, blobs, func(i int, data []byte) {
		if bytes.Contains(data, current) {
			p.add(found[i], data)
			unread--
		} else if _, err := decode(data); errors.As(err, &newer) {
			unread--
		}
	})
	if newer > 0 {
		p.notes = append(p.notes, fmt.Sprintf("some statements have %v: upgrade it to count them", newer))
	}
	if unread > 0 {
		p.notes = append(p.notes, fmt.Sprintf("statements that are damaged, and count for nothing: %d", unread))
	}
	return p, err
}

// listAttestations lists each statement once, without reading any.
func listAttestations(ctx context.Context, repo *gitx.Repo, more []string) ([]*attestation, error) {
	refs, err := listRefs(ctx, repo, ownRefs, seenRefs)
	if err != nil {
		return nil, err
	}
	published := map[string]bool{}
	for ref, commit := range refs {
		published[commit] = published[commit] || strings.HasPrefix(ref, seenRefs)
	}
	for _, commit := range more {
		published[commit] = true
	}
	var found []*attestation
	byBlobs := map[pair]*attestation{}
	for _, commit := range slices.Sorted(maps.Keys(published)) {
		s, err := readShelf(ctx, repo, commit)
		if err != nil {
			return nil, err
		}
		for _, name := range s.names() {
			blobs := pair{s.files[name+statementExt].Blob, s.files[name+signatureExt].Blob}
			if byBlobs[blobs] == nil {
				byBlobs[blobs] = &attestation{blobs: blobs}
				found = append(found, byBlobs[blobs])
			}
			byBlobs[blobs].published = byBlobs[blobs].published || published[commit]
		}
	}
	return found, nil
}
