package cli

import (
	"cmp"
	"context"
	"math"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/model"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/usage"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func (a *app) modelCommands() []*cli.Command {
	return []*cli.Command{a.askCommand(), a.authCommand(), a.promptCommand(), a.prepareCommand(), a.usageCommand(), a.evalCommand()}
}

// defaultModelCalls is far more than a check needs. It is there to stop a loop.
const defaultModelCalls = 100

// A meteredModel is the model in the settings, with the record of its requests.
type meteredModel struct {
	*llm.Client
	meter *usage.Meter
}

// model returns the model for a tier, which may be "", and makes no request.
// label says what its requests are for.
func (a *app) model(ctx context.Context, tier gate.Tier, label usage.Request) (meteredModel, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return meteredModel{}, err
	}
	if !s.UsesModel() {
		return meteredModel{}, hint.Errorf("choose one with 'git config --global sphinx.provider NAME'; 'git sphinx auth' lists the names",
			"this needs a model, and the examiner is %q", s.Provider())
	}
	config, err := llm.Configure(s, string(tier))
	if err != nil {
		return meteredModel{}, err
	}
	meter := &usage.Meter{Limit: math.MaxInt}
	if label.Purpose != usage.Eval {
		if meter.Limit, err = s.Int("maxModelCalls", defaultModelCalls); err != nil {
			return meteredModel{}, err
		}
	}
	if g, err := a.gate(ctx); err == nil {
		meter.Store = g.Store
	}
	config.Meter = meter
	client, err := llm.New(config)
	if err != nil {
		return meteredModel{}, err
	}
	label.Provider, label.Model = client.Name, client.Model
	meter.Label = label
	return meteredModel{client, meter}, nil
}

// examinerOn returns the model's examiner for a change.
func (a *app) examinerOn(ctx context.Context, m meteredModel, change *evidence.Change) (*model.Examiner, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return nil, err
	}
	budget := model.HostedBudget
	if m.Local {
		budget = model.LocalBudget
	}
	chosen, err := s.Int("maxEvidence", budget)
	budget = min(max(cmp.Or(chosen, budget), model.LeastBudget), model.MostBudget)
	return &model.Examiner{Provider: m.Name, Client: m.Client, Change: change, Budget: budget, CallsLeft: m.meter.Left}, err
}

// modelFor returns the model that examines a check. Only a saved check has a
// cap that outlasts the process: practice on the same change starts afresh.
func (a *app) modelFor(ctx context.Context, c *gate.Check) (meteredModel, error) {
	label := usage.Request{Purpose: usage.Practice}
	if c.Status != "" {
		label = usage.Request{Purpose: usage.Check, Check: c.Snapshot.ID}
	}
	return a.model(ctx, c.Scope.Tier, label)
}

// modelExaminer returns the examiner for the model in the settings. It makes no
// request.
func (a *app) modelExaminer(ctx context.Context, _ *gate.Gate, c *gate.Check, change *evidence.Change) (quiz.Examiner, error) {
	m, err := a.modelFor(ctx, c)
	if err != nil {
		return nil, err
	}
	return a.examinerOn(ctx, m, change)
}
