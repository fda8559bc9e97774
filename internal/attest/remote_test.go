package attest

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestClonesWithOneKeyPublishAtOnce(t *testing.T) {
	c := newTeam(t)
	c.At(c.Remote).Git("config", "receive.denyNonFastForwards", "true")
	clones := []clone{c.another(), c.another(), c.another()}
	for i, other := range clones {
		other.Git("switch", "-q", "-c", fmt.Sprint("topic", i))
		other.Commit(gittest.Files{"a.src": fmt.Sprintln(i)})
		other.push(builtin)
		other.attest()
	}
	var all sync.WaitGroup
	for _, other := range clones {
		all.Go(func() {
			_, err := other.Publish(t.Context(), "origin")
			assert.NoError(t, err)
		})
	}
	all.Wait()
	c.Git("fetch", "-q")
	require.NoError(t, Fetch(t.Context(), c.Gate.Repo, "origin"))
	for i := range clones {
		assert.True(t, c.verify("main", fmt.Sprint("origin/topic", i)).Verified)
	}
}

func TestPublishingUndoesAnUnsignedRemoval(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	c.publish()
	emptied := c.Git("commit-tree", "-p", c.ref(), "-m", "Empty it", c.Gate.Repo.EmptyTree())
	c.Git("push", "-q", "origin", emptied+":"+c.ref())
	require.False(t, c.ci().Verified)
	c.publish()
	assert.True(t, c.ci().Verified)
}

func TestPruningHoldsAcrossClonesAndOnAServer(t *testing.T) {
	const day = 24 * time.Hour
	c := newTeam(t)
	c.Gate.Store.Now = func() time.Time { return time.Now().Add(-100 * day) }
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	c.attest()
	c.publish()
	laptop := c.another()
	laptop.Git("fetch", "-q", "origin", c.ref()+":"+c.ref())

	c.Gate.Store.Now = func() time.Time { return time.Now().Add(-3 * day) }
	c.Commit(gittest.Files{"b.src": "b2\n"})
	c.push(builtin)
	recent := c.attest().Signed[0]
	c.Gate.Store.Now = time.Now
	before := c.shelf().commit
	dropped, err := c.Prune(t.Context(), day)
	require.NoError(t, err)
	assert.Equal(t, 1, dropped, "the day of an unexpired receipt is spared")
	assert.NoError(t, checkShelfUpdate(t.Context(), c.Gate.Repo, Update{Old: before, New: c.shelf().commit, Ref: c.ref()}))
	c.publish()

	laptop.Git("switch", "-q", "-c", "other")
	laptop.Commit(gittest.Files{"c.src": "c\n"})
	laptop.push(builtin)
	newest := laptop.attest().Signed[0]
	laptop.publish()
	assert.Equal(t, []string{recent.name(), newest.name(), prunedFolder + recent.Time.Format(time.DateOnly)}, laptop.shelf().names())
}

func TestAnotherKeyCannotPrune(t *testing.T) {
	c := newTeam(t)
	c.Commit(gittest.Files{"a.src": "a2\n"})
	c.push(builtin)
	s := c.attest().Signed[0]
	before := c.shelf().commit
	mark := Statement{Repository: s.Repository, Outcome: pruned, Time: time.Now().Add(48 * time.Hour)}
	signatures, err := newSigner(t).Sign(t.Context(), mark.encode())
	require.NoError(t, err)
	c.put(map[string][]byte{mark.name() + statementExt: mark.encode(), mark.name() + signatureExt: signatures[0]})
	assert.True(t, c.shelf().has(s.name()))
	assert.ErrorContains(t, checkShelfUpdate(t.Context(), c.Gate.Repo, Update{Old: before, New: c.shelf().commit, Ref: c.ref()}), "did not sign")
}

func TestWhereAPushWent(t *testing.T) {
	c := newTeam(t)
	c.Git("tag", "v1")
	for args, want := range map[string]string{
		"":                                   "origin topic",
		"-u fork":                            "fork topic",
		"--repo=fork --force-with-lease":     "fork topic",
		"-o ci.skip --receive-pack x fork":   "fork topic",
		"-uonote origin HEAD":                "origin topic",
		"origin +main HEAD:review":           "origin main, origin review",
		"-- origin topic~0:refs/heads/next":  "origin next",
		"--all":                              "origin main, origin topic",
		"origin refs/heads/t*:refs/heads/t*": "origin topic",
		"-un origin":                         "",
		"--dry origin":                       "",
		"origin --delete topic":              "",
		"origin :topic v1":                   "",
		"--tags":                             "",
	} {
		branches, err := ParsePush(strings.Fields(args)).Branches(t.Context(), c.Gate)
		require.NoError(t, err)
		var got []string
		for _, b := range branches {
			got = append(got, b.Remote+" "+strings.TrimPrefix(b.Destination, "refs/heads/"))
		}
		assert.Equal(t, want, strings.Join(distinct(got), ", "), args)
	}
}

func FuzzReadUpdates(f *testing.F) {
	f.Add(strings.Repeat("0", 40) + " " + strings.Repeat("a", 40) + " refs/heads/main\n")
	f.Add("--all b c\n")
	f.Fuzz(func(t *testing.T, input string) {
		updates, _ := ReadUpdates(strings.NewReader(input))
		for _, u := range updates {
			require.True(t, isHex(u.Old, 0, 40, 64) && isHex(u.New, 0, 40, 64))
		}
	})
}
