package attest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
)

// seenAt returns the prefix of the refs that mirror a remote, given by name or URL.
func seenAt(remote string) string {
	if strings.Trim(remote, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		sum := sha256.Sum256([]byte(gitx.WithoutCredentials(remote)))
		remote = "@" + hex.EncodeToString(sum[:8])
	}
	return seenRefs + remote + "/"
}

// Fetch brings in every key's attestations from a remote, given by name or URL.
// It changes no ref that [Attester.Publish] would send.
func Fetch(ctx context.Context, repo *gitx.Repo, remote string) error {
	err := fetch(ctx, repo, remote, "+"+ownRefs+"*:"+seenAt(remote)+"*")
	return hint.Wrap(err, "check that 'git ls-remote "+shown(remote)+"' works, then try again")
}

// fetch takes a refspec with a wildcard, for which a missing ref is no error.
func fetch(ctx context.Context, repo *gitx.Repo, from, refspec string) error {
	_, err := repo.Do(ctx, gitx.Call{AsUser: true, Args: []string{
		"fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--no-filter", "--refmap=",
		"--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--", from, refspec,
	}})
	return err
}

// shown is a remote as a word of a command that is printed.
func shown(remote string) string { return safe.Shell(gitx.WithoutCredentials(remote)) }

// Publish sends the key's ref to a remote, and reports whether there was one.
// If another clone got there first, it merges and tries again; it never forces.
func (a *Attester) Publish(ctx context.Context, remote string) (bool, error) {
	const attempts = 8
	repo, seen := a.Gate.Repo, seenAt(remote)+a.Signer.Key.ID()
	advice := "the attestations are saved; send them with 'git sphinx attest --push " + shown(remote) + "'"
	unlock, err := a.Gate.Store.Lock(ctx, lockName)
	if err != nil {
		return false, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		tip, err := repo.Commit(ctx, a.ref())
		if err != nil || tip == "" {
			return false, err
		}
		// No code goes with this push, so the hooks that guard code have no say.
		_, pushErr := repo.Do(ctx, gitx.Call{AsUser: true, Args: []string{
			"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--", remote, tip + ":" + a.ref(),
		}})
		if pushErr == nil {
			_, err := repo.Run(ctx, "update-ref", "--no-deref", seen, tip)
			return true, err
		}
		if attempt == attempts {
			return false, hint.Wrap(pushErr, advice)
		}
		time.Sleep(rand.N(time.Duration(attempt) * 20 * time.Millisecond)) // so that rivals fall out of step
		if moved, err := a.catchUp(ctx, remote, seen); !moved {
			return false, hint.Wrap(cmp.Or(context.Cause(ctx), err, pushErr), advice)
		}
	}
}

// catchUp merges the remote's ref into the local one, and reports whether it had
// anything new.
func (a *Attester) catchUp(ctx context.Context, remote, seen string) (bool, error) {
	repo := a.Gate.Repo
	if config, err := repo.Config(ctx); err == nil { // a remote may push to another place than it fetches from
		remote = cmp.Or(config.Get("remote."+remote+".pushurl"), remote)
	}
	if fetch(ctx, repo, remote, "+"+a.ref()+"*:"+seen+"*") != nil {
		return false, nil // the push's error says it better
	}
	ours, err := readShelf(ctx, repo, a.ref())
	if err != nil {
		return false, err
	}
	theirs, err := readShelf(ctx, repo, seen)
	if err != nil || theirs.commit == "" {
		return false, err
	}
	common, err := repo.MergeBase(ctx, ours.commit, theirs.commit)
	if err != nil || common == theirs.commit {
		return false, err
	}
	files, err := merged(ctx, repo, a.Signer.Key.ID(), theirs, ours)
	tip := theirs.commit
	if err == nil && !maps.Equal(files, theirs.files) {
		tip, err = writeCommit(ctx, repo, files, "Merge attestations", ours.commit, theirs.commit)
	}
	if err == nil {
		err = moveRef(ctx, repo, a.ref(), ours.commit, tip)
	}
	return err == nil, err
}
