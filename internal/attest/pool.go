package attest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

// An attestation is a statement as it was found. Its signature is checked only
// when a chain needs it.
type attestation struct {
	Statement
	blobs pair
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
	// endingAt finds links by their new side, and leadsTo new sides by the old.
	endingAt map[gitx.Side][]link
	leadsTo  map[gitx.Side][]gitx.Side
	// notes say what could not be read.
	notes []string
}

func (p *pool) add(a *attestation) {
	for _, e := range a.Edits {
		p.endingAt[e.New] = append(p.endingAt[e.New], link{e, a})
		p.leadsTo[e.Old] = append(p.leadsTo[e.Old], e.New)
	}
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
	p, unread := &pool{endingAt: map[gitx.Side][]link{}, leadsTo: map[gitx.Side][]gitx.Side{}}, len(found)
	var newer versionError
	err = readBlobs(ctx, repo, blobs, func(i int, data []byte) {
		var err error
		if found[i].Statement, err = decode(data); err == nil {
			p.add(found[i])
			unread--
		} else if errors.As(err, &newer) {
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
