package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/lazy"
	"github.com/git-sphinx/git-sphinx/internal/structured"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// What a change to each sort of setting is worth asking about.
const (
	worthAccess     = 60 // permissions and triggers
	worthDependency = 45
	worthSwitch     = 40 // a flag or a limit
	worthPresence   = 30
	worthValue      = 20
)

// findings returns what can be claimed of a setting, the most telling first.
// Prose and names make no claim.
func (s setting) findings(path string) []finding {
	name, whole := s.name(), joinKeys(s.keys)
	if len(s.keys) == 0 || s.restatesItem() || len(name) > maxSettingName || strings.ContainsAny(whole, "\n`") || strings.Contains(whole, "REDACTED") ||
		slices.Contains([]string{"name", "description", "title", "summary", "comment", "$schema"}, s.keys[len(s.keys)-1]) {
		return nil
	}
	label := s.label(len(s.keys))
	claims, worth := s.claims(label)
	if s.before != nil && s.after != nil && s.before.Text == s.after.Text {
		worth = 0
	}
	at := cmp.Or(s.after, s.before)
	cite := quiz.Cite{Path: path, Old: s.after == nil, Start: at.Line, End: at.Line}
	evidence := fmt.Sprintf("%s:%d %s %s", path, at.Line, label, s.fate())
	var findings []finding
	for _, c := range claims {
		c.cite, c.evidence = cite, evidence
		findings = append(findings, finding{c, name, worth, at.Line})
	}
	return findings
}

// restatesItem reports whether the setting is the field that names its list item.
func (s setting) restatesItem() bool {
	return len(s.keys) > 1 && s.after != nil && s.keys[len(s.keys)-2] == "["+s.after.Text+"]"
}

func (s setting) fate() string {
	switch {
	case s.before == nil:
		return "is new"
	case s.after == nil:
		return "is dropped"
	case s.member || s.isTrigger() || !isShort(s.before) || !isShort(s.after):
		return "is there before and after"
	case s.before.Text == s.after.Text:
		return "is still `" + s.after.Text + "`"
	}
	return "goes from `" + s.before.Text + "` to `" + s.after.Text + "`"
}

func isShort(v *structured.Value) bool {
	return v.IsScalar() && v.Text != "" && len(v.Text) <= 40 && !strings.ContainsAny(v.Text, "\n`") && !strings.Contains(v.Text, "REDACTED")
}

func (s setting) claims(name string) (claims []claim, worth int) {
	if s.before == nil || s.after == nil || s.member || s.isTrigger() {
		return s.presence(name)
	}
	if !isShort(s.before) || !isShort(s.after) || s.before.Kind == structured.Other || s.after.Kind == structured.Other {
		return nil, 0
	}
	was, now := s.before.Text, s.after.Text
	if was == now && (s.before.Kind != s.after.Kind || s.before.Marks != s.after.Marks) {
		return nil, 0 // "false" is not false, though a claim would spell both alike
	}
	if was != now && slices.Contains(movesOf(was, now), 0) {
		return nil, 0 // 1m is still 60s
	}
	c, worth := s.direction(name)
	if c.truth != "" {
		claims = append(claims, c)
	}
	switch {
	case was == now && len(claims) == 0:
		return []claim{either("", true, name+" stays as it was", name+" gets another value")}, 0
	case was == now:
		return claims, 0
	case s.after.Kind != structured.Bool && !strings.EqualFold(was, now) && (len(claims) > 0 || s.after.Kind == structured.String && !isProse(now)):
		claims = append(claims, either("", true, name+" is now `"+now+"`", name+" is now `"+was+"`"))
	}
	return claims, max(worth, worthValue)
}

// isProse reports whether a value has many words, and is no cron schedule.
func isProse(text string) bool { return strings.Count(text, " ") >= 4 && !cron().MatchString(text) }

// triggers are the events that can start a GitHub workflow, by their first words.
const triggers = `branch check create delete deployment discussion fork gollum issue issues label merge milestone page project
	public pull push registry release repository schedule status watch workflow`

func (s setting) isTrigger() bool {
	if len(s.keys) != 2 || s.keys[0] != "on" {
		return false
	}
	event, _, _ := strings.Cut(s.keys[1], "_")
	return slices.Contains(strings.Fields(triggers), event)
}

func (s setting) under(word string) bool {
	if len(s.keys) < 2 {
		return false
	}
	parent := strings.ToLower(s.keys[len(s.keys)-2])
	return !strings.HasPrefix(parent, "[") && strings.Contains(parent, word)
}

// presence claims that something is new, dropped or kept.
func (s setting) presence(name string) ([]claim, int) {
	last := "`" + s.keys[len(s.keys)-1] + "`"
	parent := s.label(len(s.keys) - 1)
	forms := []string{name + " is new", name + " is dropped", name + " was there, and stays"}
	worth := worthPresence
	switch {
	case s.isTrigger():
		forms = []string{"it starts running on " + last, "it stops running on " + last, "it ran on " + last + ", and still does"}
		worth = worthAccess
	case s.member || s.under("dependencies") || s.under("permission"):
		forms = []string{parent + " gains " + last, parent + " loses " + last, parent + " had " + last + ", and keeps it"}
	}
	switch {
	case s.under("permission") || s.under("allow") || s.under("action") || s.keys[0] == "on":
		worth = worthAccess
	case s.under("dependencies"):
		worth = worthDependency
	}
	switch {
	case s.before == nil:
		return []claim{oneFrom("", 0, forms...)}, worth
	case s.after == nil:
		return []claim{oneFrom("", 1, forms...)}, worth
	}
	return []claim{oneFrom("", 2, forms...)}, 0
}

// direction claims which way a value moved, if its values have an order.
func (s setting) direction(name string) (claim, int) {
	was, now := s.before.Text, s.after.Text
	say := func(order int, down, same, up string) claim {
		return oneFrom("", order+1, name+" "+down, name+" "+same, name+" "+up)
	}
	for _, levels := range [][]string{accessLevels, blanketLevels} {
		if a, b := slices.Index(levels, was), slices.Index(levels, now); a >= 0 && b >= 0 && !forbids().MatchString(name) {
			return say(cmp.Compare(b, a), "allows less", "allows the same", "allows more"), worthAccess
		}
	}
	if s.before.Kind == structured.Bool && s.after.Kind == structured.Bool {
		order := cmp.Compare(strings.ToLower(now), strings.ToLower(was))
		return say(order, "is switched off", "stays as it was", "is switched on"), worthSwitch
	}
	if versionKey().MatchString(joinKeys(s.keys)) || s.keys[len(s.keys)-1] == "uses" || s.under("dependencies") {
		return versionMove(name, was, now), worthValue
	}
	if orders := movesOf(was, now); len(orders) == 1 {
		return say(orders[0], "goes down", "stays the same", "goes up"), worthSwitch
	}
	return claim{}, 0
}

// The levels of access, from the least: to one thing, and to all of a workflow's scopes.
var (
	accessLevels  = []string{"none", "read", "write"}
	blanketLevels = []string{"read-all", "write-all"}
)

var (
	// versionKey matches a name that ends in the word, or lies in a table of versions.
	versionKey = lazy.Regexp(`(?:(?:^|[^A-Za-z])(?i:version)|Version)(?:s\.[^.]+)?\]?$`)
	cron       = lazy.Regexp(`^[\d*][\d*/,-]*(?: [\dA-Z*?/,#-]+){4,6}$`)
	forbids    = lazy.Regexp(`(?i)deny|denied|block|forbid|disallow|exclude|requir`)
	release    = lazy.Regexp(`^([\^~=]?|>=|[\w./-]+@)v?(\d{1,9})(?:\.\d{1,9})*$`)
)

// versionMove claims whether a version crosses a major release.
func versionMove(name, was, now string) claim {
	a, b := release().FindStringSubmatch(was), release().FindStringSubmatch(now)
	if a == nil || b == nil || a[1] != b[1] || was == now {
		return claim{}
	}
	x, _ := strconv.Atoi(a[2])
	y, _ := strconv.Atoi(b[2])
	if x == 0 && y == 0 { // before 1.0, tools disagree on what is major
		return claim{}
	}
	return oneFrom("", cmp.Compare(y, x)+1,
		name+" goes back to an older major version", name+" changes within its major version", name+" moves to a newer major version")
}
