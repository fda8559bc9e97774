package attest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

// An Update is one line of a pre-receive hook's input. An id is "" for no object.
type Update struct{ Old, New, Ref string }

// ReadUpdates reads a pre-receive hook's input.
func ReadUpdates(in io.Reader) ([]Update, error) {
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, fmt.Errorf("read the refs to update: %w", err)
	}
	var updates []Update
	for line := range strings.Lines(string(data)) {
		f := strings.Split(strings.TrimRight(line, "\r\n"), " ")
		if len(f) != 3 || !isHex(f[0], 40, 64) || !isHex(f[1], 40, 64) {
			return nil, hint.Errorf("give one line for each ref: OLD-OBJECT NEW-OBJECT REF", "cannot read the ref line %.120q", line)
		}
		for i, id := range f[:2] {
			if strings.Trim(id, "0") == "" {
				f[i] = ""
			}
		}
		updates = append(updates, Update{Old: f[0], New: f[1], Ref: f[2]})
	}
	return updates, nil
}

func isHex(s string, lengths ...int) bool {
	return slices.Contains(lengths, len(s)) && strings.Trim(s, "0123456789abcdef") == ""
}

// A Verdict is the report on one branch of a push.
type Verdict struct {
	Branch string
	*Report
	// Binding is unset if the policy's mode never refuses.
	Binding bool
}

// Receive judges a push on the server, where it may bring its own attestations.
// It writes nothing. It returns a verdict for each branch that the policy covers,
// or a refusal if the push harms an attestation ref, the trunk or the rules.
func (v *Verifier) Receive(ctx context.Context, updates []Update) ([]Verdict, error) {
	for _, u := range updates {
		if strings.HasPrefix(u.Ref+"/", ownRefs) {
			if err := checkShelfUpdate(ctx, v.Gate.Repo, u); err != nil {
				return nil, err
			}
			v.Incoming = append(v.Incoming, u.New)
		}
	}
	trunk, err := serverTrunk(ctx, v.Gate.Repo)
	if err != nil || trunk.ID == "" { // the first push brings the rules
		return nil, err
	}
	var verdicts []Verdict
	for _, u := range updates {
		if !strings.HasPrefix(u.Ref, "refs/heads/") {
			continue
		}
		verdict, err := v.receiveBranch(ctx, trunk, u)
		if err != nil {
			return nil, err
		} else if verdict.Report != nil {
			verdicts = append(verdicts, verdict)
		}
	}
	return verdicts, nil
}

func serverTrunk(ctx context.Context, repo *gitx.Repo) (gitx.Ref, error) {
	head, err := repo.Branch(ctx)
	if err != nil {
		return gitx.Ref{}, err
	}
	for _, name := range []string{head, "refs/heads/main", "refs/heads/master"} {
		if id, err := repo.Commit(ctx, name); err != nil || id != "" {
			return gitx.Ref{Name: name, ID: id}, err
		}
	}
	return gitx.Ref{}, nil
}

// receiveBranch takes the rules from the trunk, so that a key which was removed
// there counts on no old branch. Like the gate, it compares a topic branch with
// the trunk, and any other with what it replaces.
func (v *Verifier) receiveBranch(ctx context.Context, trunk gitx.Ref, u Update) (verdict Verdict, err error) {
	repo := v.Gate.Repo
	if u.New == "" && u.Ref == trunk.Name {
		return verdict, hint.Refuse(fmt.Errorf("%s holds the rules, and cannot be deleted", u.Ref), "make another branch the server's HEAD first")
	}
	rules, err := gate.RulesAt(ctx, repo, trunk.ID)
	if err != nil {
		return verdict, fmt.Errorf("the rules on %s: %w", trunk.Name, err)
	}
	policy := rules.Policy
	policy.Events, policy.Remotes = []gate.Event{gate.PrePush}, []string{"*"} // those say when a clone asks
	if u.New == "" || !policy.Covers(gate.PrePush, "origin", u.Ref) {
		return verdict, nil
	}
	verdict = Verdict{Branch: strings.TrimPrefix(u.Ref, "refs/heads/"), Binding: policy.Mode == gate.Block}
	r, since := Range{Base: trunk.ID, From: u.Old, Head: u.New}, verdict.Branch
	if u.Old == "" || u.Ref != trunk.Name && !slices.Contains(policy.Branches, verdict.Branch) {
		since = strings.TrimPrefix(trunk.Name, "refs/heads/")
		if r.From, err = repo.MergeBase(ctx, trunk.ID, u.New); err != nil {
			return verdict, err
		}
	}
	if u.Ref == trunk.Name {
		if _, err := gate.RulesAt(ctx, repo, u.New); err != nil { // or no later push could be judged
			return verdict, hint.Refuse(err, "mend the rules, then push again")
		}
		if first, err := bringsFirstSigners(ctx, repo, u); err != nil || first {
			return verdict, err
		}
	}
	if verdict.Report, err = v.Verify(ctx, r); err == nil && !verdict.Verified {
		verdict.Fix = Fix("origin/"+since, "origin")
	}
	return verdict, err
}

// bringsFirstSigners recognises the one change that nobody can attest: it lists
// the first keys, and edits nothing but the rules.
func bringsFirstSigners(ctx context.Context, repo *gitx.Repo, u Update) (bool, error) {
	before, err := signersAt(ctx, repo, u.Old)
	if err != nil || !before.Empty() {
		return false, err
	}
	after, err := signersAt(ctx, repo, u.New)
	if err != nil || after.Empty() {
		return false, err
	}
	edits, err := repo.Edits(ctx, u.Old, u.New)
	return err == nil && !slices.ContainsFunc(edits, func(e gitx.Edit) bool { return !gate.IsRuleFile(e.Path) }), err
}

// checkShelfUpdate lets an attestation ref change only as its key has signed. A
// server cannot tell who pushes, and so need not.
func checkShelfUpdate(ctx context.Context, repo *gitx.Repo, u Update) error {
	refuse := func(why string) error {
		return hint.Refuse(fmt.Errorf("%s %s", u.Ref, why), "publish with 'git sphinx attest --push REMOTE'; its --prune removes old statements")
	}
	keyID := strings.TrimPrefix(u.Ref, ownRefs)
	next, err := readShelf(ctx, repo, u.New)
	switch {
	case err != nil:
		return err
	case u.New == "":
		return refuse("cannot be deleted")
	case !isHex(keyID, 32) || next.commit != u.New:
		return refuse("is not the attestation ref of a key")
	case u.Old != "":
		if common, err := repo.MergeBase(ctx, u.Old, u.New); err != nil {
			return err
		} else if common != u.Old {
			return refuse("cannot be rewound")
		}
	}
	before, err := next.prunedBefore(ctx, repo, keyID)
	if err != nil {
		return err
	}
	edits, err := repo.Edits(ctx, u.Old, u.New)
	for _, e := range edits {
		if !e.New.Exists() && isPruned(e.Path, before) {
			continue
		}
		if signed, err := next.isSigned(ctx, repo, e, keyID); err != nil {
			return err
		} else if !signed {
			return refuse(fmt.Sprintf("has a change to %.120q that its key did not sign", e.Path))
		}
	}
	return err
}

// isSigned reports whether an edit leaves a statement of the key in its place.
func (s shelf) isSigned(ctx context.Context, repo *gitx.Repo, e gitx.Edit, keyID string) (bool, error) {
	name, ok := strings.CutSuffix(strings.TrimSuffix(e.Path, ".sig"), statementExt)
	data, signature, err := s.read(ctx, repo, name)
	if err != nil || !ok {
		return false, err
	}
	if key, err := sshsig.Verify(data, signature); err != nil || key.ID() != keyID {
		return false, nil
	}
	statement, err := decode(data)
	if _, newer := errors.AsType[versionError](err); newer {
		return !e.Old.Exists(), nil
	} else if err != nil || statement.name() != name {
		return false, nil
	} else if statement.Outcome != pruned {
		return true, nil
	}
	root, err := repo.Commit(ctx, statement.Repository) // or a mark could be copied from another repository
	return root != "", err
}
