package mcp

import (
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A standing is all that an agent learns of a check. Nothing in it comes from an
// examiner or from the person.
type standing struct {
	ID            string    `json:"id,omitempty"`
	Operation     string    `json:"operation,omitempty"`
	Status        string    `json:"status" jsonschema:"pending, active, passed, skipped, stale or not-required"`
	Progress      *progress `json:"progress,omitempty"`
	Held          bool      `json:"held,omitempty" jsonschema:"it has passed, and waits for the person's word to go on"`
	CoolDownUntil string    `json:"coolDownUntil,omitempty" jsonschema:"when answers are taken again"`
	Next          string    `json:"next,omitempty" jsonschema:"what you should do now"`
}

type progress struct {
	Completed int `json:"completed"`
	Total     int `json:"total"`
}

func standingOf(c *gate.Check, v quiz.View) standing {
	s := standing{ID: v.ID, Operation: c.Snapshot.Describe(), Status: string(v.Status), Progress: &progress{v.Completed, v.Total}, Held: v.Held}
	if !v.CoolUntil.IsZero() {
		s.CoolDownUntil = v.CoolUntil.Format(time.RFC3339)
	}
	return s
}

// What the agent is told to do next.
const (
	otherWays = " The person can answer by running 'git sphinx check' in their own terminal, or 'git sphinx check --browser' for a page. " +
		"Stop and tell them so; run the git command again once they have passed."

	nextGoOn        = "Git may go on: run the same git command again, unless it is still waiting."
	nextOthers      = "This check is over, but another is open. Call this tool again for it."
	nextNotRequired = "Nothing needs a check."
	nextStale       = "What was checked has changed. Run the git command again to get a new check."
	nextAgain       = "One call has no room for more forms. Call this tool again to go on."
	nextNoForms     = "This client cannot show forms, so the check is still open." + otherWays
	nextFormFailed  = "The form did not come back, so the check is still open." + otherWays
	nextDeclined    = "The form was declined or cancelled, so the check is still open." + otherWays
	nextCooling     = "The check is cooling down, and takes no answer until coolDownUntil." + otherWays
	nextFailed      = "The examiner failed, and the person was shown why. The check is still open." + otherWays
	nextHeld        = "The check has passed, but the person has not said to go on. Stop, and leave that to them: 'git sphinx check' asks again."
)
