package gate

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// snapshotFormat is hashed into every id. Changing it voids every receipt.
const snapshotFormat = "1"

// A Snapshot is the exact inputs of one push to one branch, or of one commit.
type Snapshot struct {
	// ID is the hash of the repository, event, destination, commits and inputs.
	ID    string `json:"id"`
	Event Event  `json:"event"`
	// Ref, Remote and URL are the destination. The URL has no credentials.
	Ref    string `json:"ref"`
	Remote string `json:"remote"`
	URL    string `json:"url"`
	// Base is the commit at the destination, or "" if it has none. Head is the
	// commit to push; for a commit in the making, it is Base.
	Base   string          `json:"base"`
	Head   string          `json:"head"`
	Inputs receipts.Inputs `json:"inputs"`

	// The rest says where the inputs came from, and is not hashed.

	// Source is the revision that is pushed, as it was typed.
	Source string `json:"source,omitempty"`
	// Worktree is the folder that the snapshot was captured in.
	Worktree string `json:"worktree"`
	// TempIndex is the temporary index that a commit was captured from, if any.
	TempIndex string `json:"tempIndex,omitempty"`
	// Requested is set if a person asked for the check, covered or not.
	Requested bool `json:"requested,omitempty"`
	// Staged holds the edits of a commit, less the ignored, which are counted.
	Staged        []gitx.Edit `json:"staged,omitempty"`
	StagedIgnored int         `json:"stagedIgnored,omitempty"`

	rules *Rules
}

// Rules returns the rules that apply to a snapshot which was captured or
// revalidated by this process, and nil for any other.
func (s *Snapshot) Rules() *Rules { return s.rules }

// ShortID returns as much of the id as a person needs to type.
func (s *Snapshot) ShortID() string { return s.ID[:min(len(s.ID), 12)] }

// Destination names the destination for a person, as in "origin/main".
func (s *Snapshot) Destination() string {
	branch := strings.TrimPrefix(s.Ref, "refs/heads/")
	switch {
	case s.Remote == "":
		return branch
	case isURL(s.Remote):
		return branch + " at " + s.Remote
	}
	return s.Remote + "/" + branch
}

// Describe names the operation for a person, as in "push to origin/main".
func (s *Snapshot) Describe() string {
	switch {
	case s.Event == PreCommit:
		return "commit on " + s.Destination()
	case s.Event == PrePush && s.Remote != "":
		return "push to " + s.Destination()
	}
	return "change on " + s.Destination()
}

func isURL(remote string) bool { return strings.ContainsAny(remote, `:/\`) }

// lineage is the hash of everything but the content: two snapshots that share
// it can carry edits between them.
func (s *Snapshot) lineage(commonDir string) string {
	return digest("lineage", snapshotFormat, commonDir, string(s.Event), s.Remote, s.URL, s.Ref,
		s.Inputs.Policy, s.Inputs.Ignore, s.Inputs.Context)
}

// hash covers the tree through the head commit, which names it.
func (s *Snapshot) hash(commonDir string) string {
	return digest("snapshot", s.lineage(commonDir), s.Base, s.Head, s.Inputs.Staged)
}

// digest is BLAKE3 over length-prefixed parts, so no two lists hash alike.
func digest(kind string, parts ...string) string {
	h := blake3.New()
	for _, part := range append([]string{"git sphinx " + kind}, parts...) {
		_, _ = h.Write(binary.BigEndian.AppendUint64(nil, uint64(len(part))))
		_, _ = h.WriteString(part)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func digestEdits(edits []gitx.Edit) string {
	parts := make([]string, 0, 5*len(edits))
	for _, e := range edits {
		parts = append(parts, e.Path, e.Old.Mode, e.Old.Blob, e.New.Mode, e.New.Blob)
	}
	return digest("edits", parts...)
}
