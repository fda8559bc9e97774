// Package builtin is the examiner that needs no model, account or network. Every
// key is computed from the change.
//
// It asks first what the riskiest changed code does, then what changed in a
// settings file, and only then what the changed lines say.
package builtin

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin/behaviour"
	"github.com/git-sphinx/git-sphinx/quiz"
)

const (
	// goodVariants is how often a behaviour topic is asked before a reading one.
	goodVariants = 3
	// maxVariants is how often one topic is asked in a round. Five is the most
	// that two misses can make a check of one topic need.
	maxVariants = 5
	// maxDraws is how many seeds are tried for a question unlike the earlier ones.
	maxDraws = 8
)

// An Examiner implements [quiz.Examiner] for one change. It is safe for
// concurrent use.
type Examiner struct {
	mu   sync.Mutex
	plan plan
}

// New returns the examiner of a change. It reads nothing until it is asked.
func New(change *evidence.Change) *Examiner {
	return &Examiner{plan: plan{change: change.Local()}}
}

// Name returns [quiz.Builtin].
func (*Examiner) Name() string { return quiz.Builtin }

// Write returns the best questions that this round has not had. New values for a
// behaviour question come before a first reading question.
func (e *Examiner) Write(ctx context.Context, req quiz.Request) ([]quiz.Question, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	b := newBatch(req)
	for more := true; more; {
		var err error
		if more, err = e.plan.widen(ctx, b); err != nil {
			return nil, err
		}
		better := e.plan.better()
		if b.addFresh(better) || b.addOne(better, goodVariants) || b.addOne(e.plan.all(), 1) {
			return b.questions, nil
		}
	}
	if b.addOne(e.plan.all(), maxVariants) {
		return b.questions, nil
	}
	b.mayRepeat, b.barren = true, map[string]bool{}
	if b.addOne(e.plan.all(), maxVariants) {
		return b.questions, nil
	}
	return nil, quiz.ErrExhausted
}

// Faults returns the panics that the examiner has survived. Each cost a topic,
// where it could have cost the person their push.
func (e *Examiner) Faults() []error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.plan.faults)
}

// IsSearching reports whether one of this examiner's questions is among the better
// ones about behaviour: one that a hurried reader is likely to miss.
func (e *Examiner) IsSearching(q quiz.Question) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.ContainsFunc(e.plan.topics, func(t topic) bool { return t.id == q.Topic && t.tier == productBehaviour && t.worth >= fineWorth })
}

// A batch gathers the answer to one request.
type batch struct {
	quiz.Request
	questions []quiz.Question
	// inRound and ever count the earlier questions on each topic.
	inRound, ever map[string]int
	// barren holds the topics that gave no new question.
	barren map[string]bool
	// mayRepeat is set once no topic has a question that was never asked.
	mayRepeat bool
}

func newBatch(req quiz.Request) *batch {
	req.Count = max(req.Count, 1)
	b := &batch{Request: req, inRound: map[string]int{}, ever: map[string]int{}, barren: map[string]bool{}}
	for _, q := range req.Asked {
		b.ever[q.Topic]++
		if q.Round == req.Round {
			b.inRound[q.Topic]++
		}
	}
	return b
}

// addFresh fills the batch with the best unasked topics: never two on one spot,
// and each from another function while there are such. It reports whether it
// found any.
func (b *batch) addFresh(topics []topic) bool {
	subjects, spots := map[string]bool{}, map[string]bool{}
	for _, spread := range []bool{true, false} {
		for _, t := range topics {
			spot := cmp.Or(t.spot, t.id)
			wanted := len(b.questions) < b.Count && b.inRound[t.id] == 0 && !spots[spot] && (!spread || !subjects[t.subject])
			if wanted && b.add(t) {
				subjects[t.subject], spots[spot] = true, true
			}
		}
	}
	return len(b.questions) > 0
}

// addOne adds a question on the least asked topic that has something new to
// offer, among those asked fewer than limit times.
func (b *batch) addOne(topics []topic, limit int) bool {
	for times := range limit {
		for _, t := range topics {
			if b.inRound[t.id] == times && b.add(t) {
				return true
			}
		}
	}
	return false
}

// add writes a question on the topic, unless it can only repeat itself. As a
// last resort, a question of an earlier round may come back as it was.
func (b *batch) add(t topic) bool {
	if b.barren[t.id] {
		return false
	}
	var repeat *quiz.Question
	for draw := range maxDraws {
		hash := fnv.New64a()
		hash.Write([]byte(t.id + "\x00" + strconv.Itoa(b.ever[t.id]) + "\x00" + strconv.Itoa(draw)))
		q, ok := t.write(rand.New(rand.NewPCG(b.Seed, hash.Sum64())), b.ever[t.id]+draw)
		if !ok {
			continue
		}
		q.Topic, q.Path = t.id, t.path
		sameRound := func(old quiz.Question) bool { return old.Round == b.Round && isRepeat(old, q) }
		switch {
		case slices.ContainsFunc(b.Asked, sameRound), slices.ContainsFunc(b.questions, func(old quiz.Question) bool { return isRepeat(old, q) }):
		case slices.ContainsFunc(b.Asked, func(old quiz.Question) bool { return isRepeat(old, q) }):
			if b.mayRepeat {
				repeat = &q
			}
		default:
			return b.keep(q)
		}
	}
	b.barren[t.id] = repeat == nil
	return repeat != nil && b.keep(*repeat)
}

func (b *batch) keep(q quiz.Question) bool {
	b.questions = append(b.questions, q)
	b.inRound[q.Topic]++
	return true
}

// isRepeat reports whether one who has seen a's key could answer b from memory.
func isRepeat(a, b quiz.Question) bool {
	if !slices.Contains([]string{kindSettings, kindReading, kindNature}, KindOf(b)) {
		return a.Basis == b.Basis && behaviour.Repeats(a, b)
	}
	// Questions on settings and lines differ in wording alone.
	sameSetting := a.Prompt == b.Prompt || a.Topic == b.Topic
	return sameSetting && slices.Equal(slices.Sorted(slices.Values(a.Choices)), slices.Sorted(slices.Values(b.Choices)))
}

// KindOf names the kind of one of this examiner's questions, such as "boundary".
func KindOf(q quiz.Question) string {
	kind, _, _ := strings.Cut(q.Topic, " ")
	return kind
}

// Grade judges a typed answer, or answers a dispute. A computed key would come
// out the same again, so a dispute is never upheld, and learns nothing of it.
func (*Examiner) Grade(_ context.Context, attempt quiz.Attempt) (quiz.Grade, error) {
	if attempt.Dispute != "" {
		return quiz.Grade{Verdict: quiz.Ambiguous, Feedback: disputeFeedback}, nil
	}
	return behaviour.Grade(attempt.Question, attempt.Answer), nil
}

const disputeFeedback = "The built-in examiner computed this key from the code and cannot weigh an argument, so the question stands. " +
	"Its explanation shows the working. If that is wrong, it is a bug: skip the check, give this as the reason, and report it."
