package attest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

// A Range is a change to verify, by commit ids.
type Range struct {
	// Base has the policy, the ignore rules and the signers.
	Base string
	// From is where the edits start, as a rule the merge base; "" is nothing.
	From, Head string
}

// ResolveRange returns the edits of head since its merge base with base.
func ResolveRange(ctx context.Context, g *gate.Gate, base, head string) (r Range, err error) {
	if r.From, r.Head, err = g.ResolveRange(ctx, base, head); err != nil {
		if g.Repo.Shallow {
			err = hint.New(err.Error(), hint.Of(errShallow())+"\na clone of one branch also needs: git remote set-branches origin '*'")
		}
		return r, err
	}
	r.Base, err = g.Repo.Commit(ctx, base)
	return r, err
}

// A Verifier checks ranges against the attestations in a repository.
type Verifier struct {
	Gate       *gate.Gate
	AllowSkips bool
	// Incoming are commits of attestation refs that no ref points to yet.
	Incoming []string

	pool *pool
}

// Verify reports on every edit of a range. A range that fails is no error.
func (v *Verifier) Verify(ctx context.Context, r Range) (*Report, error) {
	repo := v.Gate.Repo
	if repo.Shallow {
		return nil, errShallow()
	}
	t, err := trustAt(ctx, v.Gate, r.Base)
	if err != nil {
		return nil, err
	}
	if v.pool == nil {
		if v.pool, err = loadPool(ctx, repo, v.Incoming...); err != nil {
			return nil, err
		}
	}
	s, err := newSearch(ctx, v.Gate, t.rules, v.pool, r.From, r.Head)
	if err != nil {
		return nil, err
	}
	files, err := t.judge(ctx, s)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	report := newReport(r, s.scope, files, v.AllowSkips)
	report.Notes = append(report.Notes, v.pool.notes...)
	for _, fault := range t.signers.Faults {
		report.Notes = append(report.Notes, fmt.Sprintf("%s, %v", gate.SignersFile, fault))
	}
	if !report.Verified {
		err = t.explain(ctx, r, report)
	}
	return report, err
}

// A trust is what one commit says about whose word counts, and for what.
type trust struct {
	repo    *gitx.Repo
	rules   *gate.Rules
	signers *sshsig.Signers
	roots   []string
	// A key is judged as of now: a statement's own time is only its signer's word.
	now    time.Time
	levels map[string]gate.Level
}

func trustAt(ctx context.Context, g *gate.Gate, commit string) (t *trust, err error) {
	t = &trust{repo: g.Repo, now: g.Store.Now(), levels: map[string]gate.Level{}}
	if t.rules, err = gate.RulesAt(ctx, g.Repo, commit); err != nil {
		return nil, fmt.Errorf("the rules in %.12s: %w", commit, err)
	}
	if t.signers, err = signersAt(ctx, g.Repo, commit); err != nil {
		return nil, err
	}
	roots, err := g.Repo.Run(ctx, "rev-list", "--max-parents=0", "--end-of-options", commit, "--")
	t.roots = strings.Fields(roots)
	return t, err
}

func signersAt(ctx context.Context, repo *gitx.Repo, commit string) (*sshsig.Signers, error) {
	file, _, err := repo.RootFile(ctx, commit, gate.SignersFile)
	if err != nil {
		return nil, err
	}
	var content []byte
	err = readBlobs(ctx, repo, []string{file.Blob}, func(_ int, data []byte) { content = data })
	return sshsig.ParseSigners(content), err
}

// vouch returns who stands behind an attested link in the chain of a path, or why
// it does not count.
func (t *trust) vouch(ctx context.Context, l link, path string) (signer string, err error) {
	key, err := l.by.signedBy(ctx, t.repo)
	if errors.Is(err, sshsig.ErrForged) {
		return "", errors.New("its statement was changed after it was signed")
	} else if err != nil {
		return "", err
	}
	if signer, err = t.signers.Identify(key, t.now); err != nil {
		return "", fmt.Errorf("its key %s %w in the base's %s", key.Fingerprint(), err, gate.SignersFile)
	}
	switch level := t.levelFor(path); {
	case !slices.Contains(t.roots, l.by.Repository):
		return "", errors.New("its statement is for another repository")
	case l.by.Outcome != Passed:
	case !l.by.Level.AtLeast(level):
		return "", fmt.Errorf("it passed at the level %s, and the base's policy asks for %s", l.by.Level, level)
	case l.by.Examiner == builtinExaminer && t.rules.Policy.RequireModel:
		return "", errors.New("it passed with the built-in examiner, and the base's policy requires a model")
	}
	return signer, nil
}

func (t *trust) levelFor(path string) gate.Level {
	if t.levels[path] == "" {
		t.levels[path] = t.rules.Policy.LevelFor(path)
	}
	return t.levels[path]
}

// judge looks for each file's best chain: one of passes, then one with a skip,
// then any at all, which can only explain what is wrong.
func (t *trust) judge(ctx context.Context, s *search) ([]File, error) {
	valid := func(l link, path string) bool {
		_, err := t.vouch(ctx, l, path)
		return err == nil
	}
	var files []File
	open := s.scope.Edits()
	for _, admit := range []admission{
		func(l link, path string) bool { return l.by.Outcome != Skipped && valid(l, path) },
		valid,
		func(link, string) bool { return true },
	} {
		chains, err := s.cover(ctx, open, admit)
		if err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, func(e gitx.Edit) bool {
			if chains[e.Path] != nil {
				files = append(files, t.describe(ctx, e, chains[e.Path]))
			}
			return chains[e.Path] != nil
		})
	}
	for _, e := range open {
		f := File{Path: e.Path, Status: Unattested, Reason: "no attestation covers it"}
		if slices.ContainsFunc(s.pool.touching(e.New), func(l link) bool { return l.edit.Path == e.Path && l.edit.New == e.New }) {
			f.Reason = "it was attested, but not from the version that the base has"
		}
		if !code.HasGrammars && exempt.NeedsGrammar(e.Path) {
			f.Status, f.Reason = Undecided, f.Reason+", and this build has no grammars to tell whether it is exempt"
		}
		files = append(files, f)
	}
	return files, nil
}

func (t *trust) describe(ctx context.Context, e gitx.Edit, chain []link) File {
	f := File{Path: e.Path, Status: Exempted, Reason: "exempt at every step"}
	for _, l := range chain {
		if l.by == nil {
			continue
		}
		signer, err := t.vouch(ctx, l, e.Path)
		if err != nil {
			return File{Path: e.Path, Status: Rejected, Reason: err.Error()}
		}
		f.By = append(f.By, Voucher{
			Signer: signer, Key: l.by.key.Fingerprint(), Outcome: l.by.Outcome, Level: l.by.Level, Examiner: l.by.Examiner,
			Reason: l.by.Reason, Time: l.by.Time, published: l.by.published,
		})
		if l.by.Outcome == Skipped {
			f.Status, f.Reason = SkipOnly, l.by.Reason
		} else if l.by.Outcome == Passed && f.Status == Exempted {
			f.Status, f.Reason = Attested, ""
		}
	}
	return f
}

// explain adds to a failed report what a new check alone would not mend.
func (t *trust) explain(ctx context.Context, r Range, report *Report) error {
	note := func(text string) { report.Notes = append(report.Notes, text) }
	if t.signers.Empty() {
		note("the base lists no key in " + gate.SignersFile + ", so no attestation can count: add that file to the base first")
	}
	if slices.ContainsFunc(report.Files, func(f File) bool { return f.Status == Undecided }) {
		note("to decide as the gate does, verify with a git sphinx that was built with cgo")
	}
	found, err := t.repo.Stat(ctx, r.Base+":"+gate.PolicyFile, r.Base+":"+gate.IgnoreFile, r.Head+":"+gate.PolicyFile, r.Head+":"+gate.IgnoreFile)
	if !slices.Equal(found[:2], found[2:]) {
		note("the base's rules apply, and the head has others: merge the base in, or land the change of rules on its own first")
	}
	return err
}
