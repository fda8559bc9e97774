// Package survey runs the built-in examiner over a repository's history, and
// measures what it asks, how soon, and how often guessing would pass.
package survey

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// Options say which commits to examine.
type Options struct {
	// Head is the id of the newest commit. Count commits are taken, without merges.
	Head  string
	Count int
	// CodeOnly passes over the commits that edit no file with a grammar.
	CodeOnly bool
	// Each, if set, is told of every commit as it is done.
	Each func(Commit)
}

// A Commit is what the examiner made of one commit, taken as a push of its own.
type Commit struct {
	ID string `json:"id"`
	// Logic is set if it adds or changes a condition, an exit or error handling
	// outside tests.
	Logic bool `json:"logic"`
	// Kind is that of the first question, or "exempt" if nothing is in scope.
	Kind string `json:"kind"`
	// Milliseconds runs from the two commit ids to the first question.
	Milliseconds float64 `json:"milliseconds"`
	// Questions are the first batch, with their keys. They are drawn from the
	// commit's id; no check's private seed goes into them.
	Questions []quiz.Question `json:"questions,omitempty"`
	// Faults are the examiner's errors and panics.
	Faults []string `json:"faults,omitempty"`
}

// A Report sums up a survey.
type Report struct {
	Commits int `json:"commits"`
	Exempt  int `json:"exempt"`
	// Behaviour counts the commits whose first question is about what code does,
	// which leaves out those about settings.
	Behaviour int `json:"behaviour"`
	// Logic counts the commits that should get one, and LogicBehaviour those of
	// them that do.
	Logic          int `json:"logic"`
	LogicBehaviour int `json:"logicBehaviour"`
	// Kinds counts the first questions of each kind.
	Kinds        map[string]int `json:"kinds"`
	Milliseconds Times          `json:"milliseconds"`
	Guessers     []Guesser      `json:"guessers"`
	Faults       int            `json:"faults"`
	// PassedOver counts the commits whose files or parent the clone lacks. They
	// are in no other figure.
	PassedOver int `json:"passedOver"`

	// fetches are the commands that would get what is lacking.
	fetches []string
}

func (r *Report) passOver(fetch string) {
	if r.PassedOver++; !slices.Contains(r.fetches, fetch) {
		r.fetches = append(r.fetches, fetch)
	}
}

func (r Report) howToFetch() string { return "run '" + strings.Join(r.fetches, "' and '") + "'" }

// Times are the times to a first question.
type Times struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
	Max    float64 `json:"max"`
}

// Run examines each commit under the rules. It stores nothing. It passes over
// those that the clone holds only in part, and fails if that leaves none.
func Run(ctx context.Context, g *gate.Gate, rules *gate.Rules, options Options) (Report, error) {
	const searched = 20 // commits looked at for each one wanted
	history, err := g.Repo.Log(ctx, "", options.Head, min(options.Count, 1<<20)*searched)
	if err != nil {
		return Report{}, err
	}
	s := surveyor{gate: g, rules: rules, report: Report{Kinds: map[string]int{}, Guessers: newGuessers()}}
	for _, logged := range history {
		if s.report.Commits == options.Count {
			break
		}
		if len(logged.Parents) == 0 && g.Repo.Shallow { // not a first commit, only the end of what was cloned
			s.report.passOver("git fetch --deepen=50")
			continue
		}
		c, counted, err := s.examine(ctx, logged, options.CodeOnly)
		if errors.Is(err, gitx.ErrMissing) {
			s.report.passOver("git fetch --refetch --no-filter")
			continue
		} else if err != nil {
			return Report{}, fmt.Errorf("commit %.12s: %w", logged.ID, err)
		}
		if !counted {
			continue
		}
		if s.count(c); options.Each != nil {
			options.Each(c)
		}
	}
	if s.report.Commits == 0 && s.report.PassedOver > 0 {
		return Report{}, hint.New("no commit could be examined: this clone lacks their files or parents", s.report.howToFetch()+", then try again")
	}
	if slices.Sort(s.times); len(s.times) > 0 {
		s.report.Milliseconds = Times{s.times[len(s.times)/2], s.times[len(s.times)*95/100], s.times[len(s.times)-1]}
	}
	return s.report, nil
}

type surveyor struct {
	gate   *gate.Gate
	rules  *gate.Rules
	report Report
	times  []float64
}

func (s *surveyor) examine(ctx context.Context, logged gitx.Logged, codeOnly bool) (c Commit, counted bool, err error) {
	base := ""
	if len(logged.Parents) > 0 {
		base = logged.Parents[0]
	}
	if codeOnly {
		edits, err := s.gate.Repo.Edits(ctx, base, logged.ID)
		if err != nil || !slices.ContainsFunc(edits, func(e gitx.Edit) bool { return code.LanguageOf(e.Path) != "" }) {
			return c, false, err
		}
	}
	code.ForgetTrees()
	start := time.Now()
	check := &gate.Check{Snapshot: s.gate.Compare(s.rules, base, logged.ID)}
	c = Commit{ID: logged.ID, Kind: "exempt"}
	if check.Scope, err = s.gate.Scope(ctx, check.Snapshot); err != nil || len(check.Scope.Files) == 0 {
		return c, true, err
	}
	change := evidence.New(s.gate.Repo, check.Snapshot, check.Scope).Local()
	examiner := builtin.New(change)
	hash := fnv.New64a()
	hash.Write([]byte(logged.ID))
	if c.Questions, err = examiner.Write(ctx, quiz.Request{Count: check.Scope.Questions(), Seed: hash.Sum64()}); err != nil {
		return c, true, err
	}
	c.Kind, c.Milliseconds = builtin.KindOf(c.Questions[0]), float64(time.Since(start).Microseconds())/1000
	if c.Logic, err = builtin.TouchesLogic(ctx, change); err != nil {
		return c, true, err
	}
	for i := range s.report.Guessers {
		if err := s.report.Guessers[i].try(ctx, check, examiner, hash.Sum64()+uint64(i)); err != nil {
			c.Faults = append(c.Faults, err.Error())
		}
	}
	for _, fault := range examiner.Faults() {
		c.Faults = append(c.Faults, fault.Error())
	}
	return c, true, ctx.Err()
}

func (s *surveyor) count(c Commit) {
	r := &s.report
	r.Commits++
	r.Faults += len(c.Faults)
	if len(c.Questions) == 0 {
		r.Exempt++
		return
	}
	r.Kinds[c.Kind]++
	s.times = append(s.times, c.Milliseconds)
	behaviour := c.Questions[0].Basis == quiz.Behaviour && c.Kind != "settings"
	if behaviour {
		r.Behaviour++
	}
	if c.Logic {
		if r.Logic++; behaviour {
			r.LogicBehaviour++
		}
	}
}
