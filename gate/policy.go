package gate

import (
	"encoding/json"
	"slices"
	"strings"
)

// Event is the git operation that a snapshot belongs to.
type Event string

// The events that the gate can hold.
const (
	PrePush   Event = "pre-push"
	PreCommit Event = "pre-commit"
)

// Level sets how many questions a check asks.
type Level string

// The levels, from the most lenient.
const (
	Relaxed  Level = "relaxed"
	Standard Level = "standard"
	Thorough Level = "thorough"
)

var levels = []Level{Relaxed, Standard, Thorough}

// AtLeast reports whether l is as strict as other.
func (l Level) AtLeast(other Level) bool {
	return slices.Index(levels, l) >= slices.Index(levels, other)
}

// Mode says what a hook does about a snapshot that has no receipt.
type Mode string

// The modes.
const (
	Block    Mode = "block"     // ask, and refuse without a pass
	Advisory Mode = "advisory"  // ask, but never refuse
	OnDemand Mode = "on-demand" // never ask in a hook
)

// A Policy is the meaning of a .sphinxconfig file. Its JSON form is hashed into
// every snapshot, so a key added later must be left out while it has its
// default.
type Policy struct {
	Enabled  bool     `json:"enabled"`
	Events   []Event  `json:"events"`
	Branches []string `json:"branches"`
	Remotes  []string `json:"remotes"`
	Level    Level    `json:"level"`
	// Distance is "high" (effects), "low" (logic) or "mixed".
	Distance              string     `json:"distance"`
	Mode                  Mode       `json:"mode"`
	Exclude               []string   `json:"exclude,omitempty"`
	BackgroundPreparation bool       `json:"backgroundPreparation"`
	CarryOver             bool       `json:"carryOver"`
	RequireModel          bool       `json:"requireModel"`
	Paths                 []PathRule `json:"paths,omitempty"`
	Ceilings              Ceilings   `json:"ceilings,omitzero"`
	// GitHub is set if the file has the "github" key, which has no effect.
	GitHub bool `json:"-"`
}

// A PathRule sets the level for the files that match its gitignore patterns.
type PathRule struct {
	Match []string `json:"match"`
	Level Level    `json:"level"`
}

// Ceilings are the limits that "risk --check" enforces; 0 is no limit.
type Ceilings struct {
	CognitiveComplexity int `json:"cognitiveComplexity,omitempty"`
	NestingDepth        int `json:"nestingDepth,omitempty"`
}

// DefaultPolicy returns the policy of a repository that has no policy file.
func DefaultPolicy() Policy {
	return Policy{
		Enabled: true, Events: []Event{PrePush}, Branches: []string{"main", "master"}, Remotes: []string{"*"},
		Level: Standard, Distance: "mixed", Mode: Block, BackgroundPreparation: true, CarryOver: true,
	}
}

// Covers reports whether the policy applies to an event on a ref, given by its
// full name. The remote matters only to a push.
func (p Policy) Covers(event Event, remote, ref string) bool {
	branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
	return p.Enabled && isBranch && slices.Contains(p.Events, event) && matchesName(p.Branches, branch) &&
		(event != PrePush || matchesName(p.Remotes, remote))
}

// names reports whether the policy lists a ref by name, not just by a wildcard.
func (p Policy) names(ref string) bool {
	return slices.Contains(p.Branches, strings.TrimPrefix(ref, "refs/heads/"))
}

// firmedBy returns p with other's mode and requireModel, where they are stricter.
func (p Policy) firmedBy(other Policy) Policy {
	order := []Mode{OnDemand, Advisory, Block}
	p.Mode = order[max(slices.Index(order, p.Mode), slices.Index(order, other.Mode))]
	p.RequireModel = p.RequireModel || other.RequireModel
	return p
}

func (p Policy) weakerThan(other Policy) bool {
	firmed := p.firmedBy(other)
	return firmed.Mode != p.Mode || firmed.RequireModel != p.RequireModel
}

// LevelFor returns the level for a change to the paths. Each path takes the
// strictest rule that matches it, else the policy's level, and the strictest of
// those wins.
func (p Policy) LevelFor(paths ...string) Level {
	if len(p.Paths) == 0 || len(paths) == 0 {
		return p.Level
	}
	matchers := make([]patterns, len(p.Paths))
	for i, rule := range p.Paths {
		matchers[i] = compilePatterns(rule.Match)
	}
	strictest := Relaxed
	for _, path := range paths {
		matched := false
		for i, rule := range p.Paths {
			if matchers[i].match(path) {
				matched, strictest = true, stricter(strictest, rule.Level)
			}
		}
		if !matched {
			strictest = stricter(strictest, p.Level)
		}
	}
	return strictest
}

func stricter(a, b Level) Level {
	if a.AtLeast(b) {
		return a
	}
	return b
}

func (p Policy) hash() string {
	meaning, _ := json.Marshal(p) // it holds only strings, numbers and booleans
	return digest("policy", string(meaning))
}

// matchesName reports whether a name matches one of the patterns and none of
// those that start with "!". A list of only those leaves out of everything.
func matchesName(patterns []string, name string) bool {
	matched, onlyExclusions := false, len(patterns) > 0
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		onlyExclusions = onlyExclusions && excludes
		if matchesWildcard([]rune(pattern), []rune(name)) {
			if excludes {
				return false
			}
			matched = true
		}
	}
	return matched || onlyExclusions
}

// matchesWildcard matches a whole name: "*" is any text and "?" any character.
func matchesWildcard(pattern, name []rune) bool {
	p, n, star, resume := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, n
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == name[n]):
			p, n = p+1, n+1
		case star >= 0:
			resume++
			p, n = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}
