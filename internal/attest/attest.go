package attest

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// lockName guards the local refs of all keys.
const lockName = "attest"

// An Attester signs for one key in one clone.
type Attester struct {
	Gate   *gate.Gate
	Signer *sshsig.Signer
	// Skips lets it attest skips too. Only the person may ask for that.
	Skips bool
}

func (a *Attester) ref() string { return ownRefs + a.Signer.Key.ID() }

// ListedAt reports whether the signers in a commit include the key.
func (a *Attester) ListedAt(ctx context.Context, commit string) bool {
	signers, _ := signersAt(ctx, a.Gate.Repo, commit) // a file that cannot be read lists nobody
	_, err := signers.Identify(a.Signer.Key, a.Gate.Store.Now())
	return err == nil
}

// A Result says what became of a branch's receipts.
type Result struct {
	// Signed are the new statements; Known counts those that were signed before.
	Signed []Statement
	Known  int
	// Held and Withheld count the passes that are not yet released, and the skips
	// that were left out.
	Held, Withheld int
}

// Attest signs the branch's unexpired receipts into the key's local ref. A second
// run signs nothing again.
func (a *Attester) Attest(ctx context.Context, b Branch) (Result, error) {
	h, err := readHistory(ctx, a.Gate, b)
	if err != nil {
		return Result{}, err
	}
	result, statements := Result{Held: h.held}, h.passes()
	if a.Skips {
		statements = append(statements, h.skips...)
	} else {
		result.Withheld = len(h.skips)
	}
	root, err := rootOf(ctx, a.Gate.Repo, cmp.Or(h.fork, b.Head))
	if err != nil {
		return result, err
	}
	for i := range statements {
		statements[i].Repository = root
	}
	steps, err := a.exemptSteps(ctx, b, h, statements)
	if err != nil {
		return result, err
	}
	exempt := Statement{Repository: root, Destination: b.Destination, Outcome: Exempt, Time: a.Gate.Store.Now(), Edits: steps}
	statements = append(statements, exempt.split()...)
	result.Signed, _, err = a.shelve(ctx, statements)
	result.Known = len(statements) - len(result.Signed)
	return result, err
}

// rootOf returns the commit that names the repository: of several roots, the one
// that the trunk grew from.
func rootOf(ctx context.Context, repo *gitx.Repo, commit string) (string, error) {
	if repo.Shallow {
		return "", errShallow()
	}
	return repo.Run(ctx, "rev-list", "--max-parents=0", "--first-parent", "--end-of-options", commit, "--")
}

func errShallow() error {
	return hint.New("this clone is shallow, and attestations name their repository by its first commit",
		"run 'git fetch --unshallow', then try again\nin CI, check out with 'fetch-depth: 0' (GitHub) or 'GIT_DEPTH: 0' (GitLab)")
}

// exemptSteps returns the trivial edits that the branch's chains need and this key
// has not attested. They are judged here, where amended blobs still exist.
func (a *Attester) exemptSteps(ctx context.Context, b Branch, h history, fresh []Statement) ([]gitx.Edit, error) {
	rules, err := a.Gate.Rules()
	if err != nil {
		return nil, err
	}
	p, err := loadPool(ctx, a.Gate.Repo)
	if err != nil {
		return nil, err
	}
	for _, s := range fresh {
		p.add(&attestation{}, s.encode())
	}
	// On the trunk the branch has no fork of its own, but its last push has a base.
	bases, tips := []string{h.fork}, []string{b.Head}
	for _, r := range h.receipts {
		if tips = append(tips, r.Head, r.Base); r.Head == b.Head {
			bases = append(bases, r.Base)
		}
	}
	admit := func(l link, _ string) bool {
		if l.by.Outcome != Exempt {
			return true
		}
		key, err := l.by.signedBy(ctx, a.Gate.Repo)
		return err == nil && key.Equal(a.Signer.Key)
	}
	var steps []gitx.Edit
	for _, base := range distinct(bases) {
		s, err := newSearch(ctx, a.Gate, rules, p, base, b.Head)
		if hasLostCommit := gitx.ExitCode(err) > 0 && base != h.fork; hasLostCommit {
			continue
		} else if err != nil {
			return nil, err
		}
		s.tips, s.uncommitted = distinct(tips), fresh
		chains, err := s.cover(ctx, s.scope.Edits(), admit)
		if err != nil {
			return nil, err
		}
		for _, path := range slices.Sorted(maps.Keys(chains)) {
			for _, l := range chains[path] {
				if l.by == nil && !slices.Contains(steps, l.edit) {
					steps = append(steps, l.edit)
				}
			}
		}
	}
	return steps, nil
}

// distinct sorts ids, and drops the repeated and the empty.
func distinct(ids []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return id == "" })
}

// shelve signs the statements that the key's ref lacks, or holds in damaged form,
// and commits them. It counts the statements that a mark among them pruned.
func (a *Attester) shelve(ctx context.Context, statements []Statement) (signed []Statement, dropped int, err error) {
	repo := a.Gate.Repo
	unlock, err := a.Gate.Store.Lock(ctx, lockName)
	if err != nil {
		return nil, 0, err
	}
	defer unlock()
	current, err := readShelf(ctx, repo, a.ref())
	if err != nil {
		return nil, 0, err
	}
	var messages [][]byte
	for _, s := range statements {
		data, signature, err := current.read(ctx, repo, s.name())
		if err != nil {
			return nil, 0, err
		}
		if message := s.encode(); !bytes.Equal(data, message) || !a.Signer.Signed(data, signature) {
			signed, messages = append(signed, s), append(messages, message)
		}
	}
	if len(signed) == 0 {
		return nil, 0, nil
	}
	added, err := a.sign(ctx, signed, messages)
	if err != nil {
		return nil, 0, err
	}
	next := shelf{}
	if next.files, err = merged(ctx, repo, a.Signer.Key.ID(), current, added); err != nil {
		return nil, 0, err
	}
	dropped = len(slices.DeleteFunc(current.names(), next.has))
	if next.commit, err = writeCommit(ctx, repo, next.files, "Attest", current.commit); err != nil {
		return nil, 0, err
	}
	return signed, dropped, moveRef(ctx, repo, a.ref(), current.commit, next.commit)
}

func (a *Attester) sign(ctx context.Context, statements []Statement, messages [][]byte) (shelf, error) {
	signatures, err := a.Signer.Sign(ctx, messages...)
	if err != nil {
		return shelf{}, err
	}
	contents := map[string][]byte{}
	for i, s := range statements {
		contents[s.name()+statementExt], contents[s.name()+signatureExt] = messages[i], signatures[i]
	}
	return writeBlobs(ctx, a.Gate.Repo, contents)
}

// Prune withdraws the key's statements that are older than age, by a signed mark
// that every later merge obeys, and counts those in the local ref. It spares the
// days of unexpired receipts, which could not be attested again.
func (a *Attester) Prune(ctx context.Context, age time.Duration) (int, error) {
	mark := Statement{Outcome: pruned, Time: a.Gate.Store.Now().Add(-age)}
	err := a.Gate.Store.View(ctx, func(tx *receipts.Tx) error {
		for _, r := range tx.Receipts() {
			if r.Live(tx.Now()) && r.PassedAt.Before(mark.Time) {
				mark.Time = r.PassedAt
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	mark.Time = mark.Time.UTC().Truncate(24 * time.Hour)
	if mark.Repository, err = rootOf(ctx, a.Gate.Repo, "HEAD"); err != nil {
		return 0, err
	}
	_, dropped, err := a.shelve(ctx, []Statement{mark})
	return dropped, err
}

// Unsent lists what "git sphinx attest --push" would send for the current branch:
// the passes not yet signed, and the statements that its remote was not seen to
// have. It needs no key and no network, and lists nothing where a team has no
// signers and this clone has never attested.
func Unsent(ctx context.Context, g *gate.Gate) (statements []Statement, remote string, err error) {
	own, err := listRefs(ctx, g.Repo, ownRefs)
	if err != nil {
		return nil, "", err
	}
	if signers, err := g.Repo.Stat(ctx, "HEAD:"+gate.SignersFile); err != nil || signers[0].ID == "" && len(own) == 0 {
		return nil, "", err
	}
	b, err := CurrentBranch(ctx, g)
	if err != nil {
		return nil, "", err
	}
	h, err := readHistory(ctx, g, b)
	if err != nil {
		return nil, "", err
	}
	statements, remote = h.passes(), cmp.Or(b.Remote, "origin")
	for _, ref := range slices.Sorted(maps.Keys(own)) {
		ours, err := readShelf(ctx, g.Repo, ref)
		if err != nil {
			return nil, "", err
		}
		statements = slices.DeleteFunc(statements, func(s Statement) bool { return s.Repository == "" && ours.has(s.name()) })
		unpublished, err := ours.notIn(ctx, g.Repo, seenAt(remote)+strings.TrimPrefix(ref, ownRefs))
		if err != nil {
			return nil, "", err
		}
		statements = append(statements, unpublished...)
	}
	return statements, remote, nil
}

// notIn returns the shelf's statements that a ref lacks.
func (s shelf) notIn(ctx context.Context, repo *gitx.Repo, ref string) ([]Statement, error) {
	other, err := readShelf(ctx, repo, ref)
	if err != nil {
		return nil, err
	}
	var blobs []string
	for _, name := range slices.DeleteFunc(s.names(), other.has) {
		blobs = append(blobs, s.files[name+statementExt].Blob)
	}
	var statements []Statement
	err = readBlobs(ctx, repo, blobs, func(_ int, data []byte) {
		if statement, err := decode(data); err == nil && statement.Outcome != pruned {
			statements = append(statements, statement)
		}
	})
	return statements, err
}
