package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/internal/status"
)

type statusResult struct {
	Branch    string       `json:"branch"`
	Installed bool         `json:"installed" jsonschema:"whether git runs the hooks"`
	Enabled   bool         `json:"enabled"`
	Paused    bool         `json:"paused"`
	Mode      gate.Mode    `json:"mode"`
	Events    []gate.Event `json:"events"`
	Branches  []string     `json:"branches" jsonschema:"patterns of the protected branches"`
	Examiner  string       `json:"examiner"`
	Push      status.Meets `json:"push" jsonschema:"what git push would meet; the preview tool says why"`
	Commit    status.Meets `json:"commit" jsonschema:"what git commit would meet"`
	Pending   []standing   `json:"pending" jsonschema:"the checks that wait for the person, newest first"`
}

func readStatus(ctx context.Context, p *Project, _ struct{}) (statusResult, error) {
	r, err := p.Status(ctx)
	if err != nil {
		return statusResult{}, err
	}
	result := statusResult{
		Branch: r.Branch, Installed: r.Installed, Enabled: r.Policy.Enabled, Paused: r.Paused != nil, Mode: r.Policy.Mode,
		Events: r.Policy.Events, Branches: r.Policy.Branches, Examiner: r.Examiner, Push: r.Push.Meets, Commit: r.Commit.Meets,
		Pending: []standing{},
	}
	pending, err := p.Gate.Pending(ctx)
	if err != nil {
		return statusResult{}, err
	}
	for _, c := range pending {
		opened, err := p.Sit(ctx, c)
		if err != nil {
			return statusResult{}, err
		}
		view, err := opened.Session.View(ctx)
		if err != nil {
			return statusResult{}, err
		}
		result.Pending = append(result.Pending, standingOf(c, view))
	}
	return result, nil
}

type previewInput struct {
	Staged bool `json:"staged,omitempty" jsonschema:"preview a commit of what is staged, instead of a push"`
}

type previewResult struct {
	Outlook status.Outlook `json:"outlook"`
	// Unlisted keeps a huge change from filling the agent's context.
	Unlisted int `json:"unlisted" jsonschema:"how many more files there are than the lists hold"`
}

const mostListed = 100

func readPreview(ctx context.Context, p *Project, in previewInput) (previewResult, error) {
	r, err := p.Status(ctx)
	if err != nil {
		return previewResult{}, err
	}
	o := r.Push
	if in.Staged {
		o = r.Commit
	}
	all := len(o.Files) + len(o.LeftOut)
	o.Files, o.LeftOut, o.Notes = first(o.Files, mostListed), first(o.LeftOut, mostListed), withoutBypasses(o.Notes)
	return previewResult{Outlook: o, Unlisted: all - len(o.Files) - len(o.LeftOut)}, nil
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }

type riskInput struct {
	Range string `json:"range,omitempty" jsonschema:"A..B, a branch or one commit; the default is what this branch has not pushed"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most files, and the most functions, to list; the default is 20"`
}

type riskResult struct {
	Files      []risk.File     `json:"files"`
	Functions  []risk.Function `json:"functions"`
	Breaches   []risk.Breach   `json:"breaches" jsonschema:"functions that the change takes over a ceiling of the policy"`
	Unlisted   int             `json:"unlisted" jsonschema:"how many more entries there are than the lists hold"`
	Unmeasured int             `json:"unmeasured" jsonschema:"source files that are ranked by path and size alone"`
}

func readRisk(ctx context.Context, p *Project, in riskInput) (riskResult, error) {
	if in.Limit < 0 {
		return riskResult{}, errors.New("the limit must not be negative")
	}
	c, err := p.Compare(ctx, in.Range)
	if err != nil {
		return riskResult{}, err
	}
	// Not Local: what an agent reads leaves the machine.
	change := evidence.New(p.Gate.Repo, c.Snapshot, c.Scope)
	ranking, err := risk.RankAll(ctx, change)
	if err != nil {
		return riskResult{}, err
	}
	limit, breaches := cmp.Or(in.Limit, 20), append([]risk.Breach{}, ranking.Breaches(change.Policy().Ceilings)...)
	r := riskResult{
		Files: first(ranking.Files, limit), Functions: first(ranking.Functions, limit), Breaches: first(breaches, limit),
		Unmeasured: ranking.Unmeasured,
	}
	r.Unlisted = len(ranking.Files) + len(ranking.Functions) + len(breaches) - len(r.Files) - len(r.Functions) - len(r.Breaches)
	return r, nil
}
