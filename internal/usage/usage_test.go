package usage

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func TestTheCapFollowsACheckAcrossProcesses(t *testing.T) {
	store := receipts.Open(t.TempDir())
	meter := func(check string) *Meter {
		return &Meter{Store: store, Label: Request{Provider: "p", Purpose: "check", Check: check}, Limit: 2}
	}
	meter("a").Record(llm.Usage{Input: 10, Cached: 4, Output: 1, Cost: new(0.5)}, false)
	require.NoError(t, meter("a").Allow())
	meter("a").Record(llm.Usage{}, true)
	assert.ErrorContains(t, meter("a").Allow(), "sphinx.maxModelCalls")
	assert.Equal(t, 2, meter("b").Left())

	ask := &Meter{Store: store, Label: Request{Provider: "p", Purpose: "ask"}, Limit: 1}
	ask.Record(llm.Usage{Input: 5}, false)
	assert.Error(t, ask.Allow())

	all, err := Read(t.Context(), store)
	require.NoError(t, err)
	summary := Summarise(all, time.Time{})
	assert.Equal(t, Total{Requests: 3, Failed: 1, Usage: llm.Usage{Input: 15, Cached: 4, Output: 1, Cost: new(0.5)}}, summary.Total)
	require.Len(t, summary.Groups, 2)
	assert.Nil(t, summary.Groups[1].Cost, "no cost is made up")
	assert.Zero(t, Summarise(all, time.Now().Add(time.Hour)).Requests)
}
