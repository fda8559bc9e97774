// Package attest turns receipts into signed statements that git carries, and
// verifies a range of commits against them.
package attest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	predicateType = "https://github.com/git-sphinx/git-sphinx/attestation/v"
	formatVersion = 1

	// A larger change is split between statements, so that none need be large.
	maxEdits = 500
	maxSize  = 8 << 20
)

// Outcome is what a statement says of its edits.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Skipped Outcome = "skipped"
	// Exempt edits are the trivial steps beside a pass. They are attested since a
	// squash leaves a verifier no blobs to judge them by.
	Exempt Outcome = "exempt"
	// pruned has no edits: it withdraws the key's statements from before its time.
	pruned Outcome = "pruned"
)

// The kinds of examiner. Which model it was is nobody else's business.
const (
	builtinExaminer = "builtin"
	commandExaminer = "command"
	modelExaminer   = "model"
)

// A Statement is the predicate of an in-toto statement. It has no place for
// questions, answers or scores.
type Statement struct {
	// Repository is a root commit.
	Repository  string     `json:"repository"`
	Destination string     `json:"destination,omitempty"`
	Outcome     Outcome    `json:"outcome"`
	Level       gate.Level `json:"level,omitempty"`
	Examiner    string     `json:"examiner,omitempty"`
	// Reason is that of a skip.
	Reason string      `json:"reason,omitempty"`
	Time   time.Time   `json:"time"`
	Edits  []gitx.Edit `json:"edits,omitempty"`
}

type subject struct {
	Name   string            `json:"name"`
	Digest map[string]string `json:"digest"`
}

func (s Statement) subjects() []subject {
	if len(s.Edits) == 0 {
		return []subject{{"repository", map[string]string{"gitCommit": s.Repository}}}
	}
	subjects := make([]subject, len(s.Edits))
	for i, e := range s.Edits {
		side, kind := cmp.Or(e.New, e.Old), "gitBlob"
		if side.IsSubmodule() {
			kind = "gitCommit"
		}
		subjects[i] = subject{e.Path, map[string]string{kind: side.Blob}}
	}
	return subjects
}

// encode returns the bytes that are signed, the same for the same statement.
func (s Statement) encode() []byte {
	s.Time = s.Time.UTC().Truncate(time.Second)
	data, _ := json.Marshal(struct { // only a year past 9999 could fail, and decode refuses the result
		Type          string    `json:"_type"`
		Subject       []subject `json:"subject"`
		PredicateType string    `json:"predicateType"`
		Predicate     Statement `json:"predicate"`
	}{statementType, s.subjects(), predicateType + strconv.Itoa(formatVersion), s})
	return append(data, '\n')
}

// A versionError names the format of a statement that a newer release wrote.
type versionError int

func (v versionError) Error() string {
	return fmt.Sprintf("format version %d, and this git sphinx reads up to %d", int(v), formatVersion)
}

func decode(data []byte) (Statement, error) {
	var in struct {
		Type          string    `json:"_type"`
		PredicateType string    `json:"predicateType"`
		Predicate     Statement `json:"predicate"`
	}
	err := json.Unmarshal(data, &in)
	suffix, ours := strings.CutPrefix(in.PredicateType, predicateType)
	switch version, _ := strconv.Atoi(suffix); {
	case ours && version > formatVersion:
		return Statement{}, versionError(version)
	case err != nil:
		return Statement{}, err
	case !ours || version != formatVersion || in.Type != statementType:
		return Statement{}, errors.New("it is not a statement of git sphinx")
	case !in.Predicate.complete():
		return Statement{}, errors.New("the statement is incomplete")
	}
	return in.Predicate, nil
}

func (s Statement) complete() bool {
	isNoEdit := func(e gitx.Edit) bool { return e.Path == "" || e.Old == e.New }
	if year := s.Time.UTC().Year(); s.Repository == "" || year < 1970 || year > 9999 || slices.ContainsFunc(s.Edits, isNoEdit) {
		return false
	}
	switch s.Outcome {
	case Passed:
		return slices.Contains([]gate.Level{gate.Relaxed, gate.Standard, gate.Thorough}, s.Level) &&
			slices.Contains([]string{builtinExaminer, commandExaminer, modelExaminer}, s.Examiner)
	case Skipped:
		return s.Reason != ""
	}
	return s.Outcome == Exempt || s.Outcome == pruned && len(s.Edits) == 0
}

// name is the statement's place in a key's tree, without an extension. Its
// folder is its day, so pruning reads nothing. The repository is left out, since
// finding that takes a walk to the root, which "status" cannot afford.
func (s Statement) name() string {
	day := s.Time.UTC().Format(time.DateOnly)
	if s.Outcome == pruned {
		return prunedFolder + day
	}
	s.Repository = ""
	sum := sha256.Sum256(s.encode())
	return day + "/" + hex.EncodeToString(sum[:16])
}

// split returns statements of bounded size that together say the same.
func (s Statement) split() []Statement {
	var parts []Statement
	for edits := range slices.Chunk(s.Edits, maxEdits) {
		s.Edits = edits
		parts = append(parts, s)
	}
	return parts
}
