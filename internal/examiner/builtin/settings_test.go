package builtin

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/structured"
)

// settingVerdicts gathers the statements about an edit marked «old¦new», in a file
// with enough other keys for a question.
func settingVerdicts(t *testing.T, path, marked string) map[string]bool {
	t.Helper()
	marked += map[structured.Format]string{structured.YAML: "\np: 1\nq: 1\nr: 1\n", structured.TOML: "\np = 1\nq = 1\nr = 1\n"}[structured.FormatOf(path)]
	mark := regexp.MustCompile(`«([^¦]*)¦([^»]*)»`)
	found := map[string]bool{}
	for _, topic := range settingsTopics(editOf(path, mark.ReplaceAllString(marked, "$1"), mark.ReplaceAllString(marked, "$2"))) {
		for seed := range uint64(200) {
			q, ok := topic.write(rand.New(rand.NewPCG(seed, 0)), 0)
			require.True(t, ok)
			addVerdicts(t, found, q)
		}
	}
	return found
}

func TestWhatIsClaimedOfASetting(t *testing.T) {
	deep := "spec:\n  template:\n    spec:\n      containers:\n      - name: the-application-server\n        resources: {limits: {cpu: «1¦2»}}"
	for _, c := range []struct{ path, marked, truth string }{
		{"a.yml", "permissions: «{}¦write-all»", "`permissions.contents` allows more"},
		{"a.yml", "permissions: «read-all¦write-all»", "`permissions` allows more"},
		{"a.yml", "permissions: «read-all¦{id-token: write}»", "`permissions.id-token` allows more"},
		{"a.yml", "permissions: «read-all¦{id-token: write}»", "`permissions.contents` allows less"},
		{"a.yml", "permissions: «read-all¦{id-token: none}»", "`permissions.id-token` allows the same"},
		{"a.yml", "permissions: «write-all¦{id-token: write}»", "`permissions.id-token` allows the same"},
		{"a.yml", "permissions: «write-all¦{contents: write}»", "`permissions.pull-requests` allows less"},
		{"a.yml", "on:\n  push:«\n    branches: [main]¦»", "`on.push.branches` is dropped"},
		{"a.yml", "on:\n  push:«\n    branches: [main]¦»", "it ran on `push`, and still does"},
		{"a.yml", "on: «[push, pull_request]¦{push: {branches: [main]}, pull_request: }»", "`on.push.branches` is new"},
		{"a.yml", "on:\n  schedule:\n  - cron: '0 «0¦5» * * *'", "`on.schedule[0 5 * * *]` is new"},
		{"a.yml", "schedule: '0 «0¦5» * * MON'", "`schedule` is now `0 5 * * MON`"},
		{"a.yml", "needs: «lint¦[lint, test]»", "`needs` gains `test`"},
		{"a.toml", "[dependencies]\nserde = «'1.0'¦{ version = '1.0', features = ['derive'] }»", "`dependencies.serde.features` is new"},
		{"a.toml", "[dependencies]\nserde = «{ version = '1.0' }¦'2.0'»", "`dependencies.serde.version` moves to a newer major version"},
		{"a.toml", "max = «10_000¦9_000»", "`max` goes down"},
		{"a.yml", "max: «10_000¦9_000»", "`max` goes down"},
		{"a.json", "\ufeff{\r\n\"limit\": «5¦50»,\r\n\"p\": 1, \"q\": 1, \"r\": 1}\r\n", "`limit` goes up"},
		{"a.yml", "timeout: «90s¦2m»", "`timeout` goes up"},
		{"a.yml", "timeout: «1h30m¦45m»", "`timeout` goes down"},
		{"a.yml", "memory: «512Mi¦1Gi»", "`memory` goes up"},
		{"a.yml", "conversion: {rate: «5¦10»}", "`conversion.rate` goes up"},
		{"a.yml", "jobs: {version: {timeout: «5¦10»}}", "`jobs.version.timeout` goes up"},
		{"a.yml", "jobs: {t: {steps: [{run: make}«¦, {run: make lint}»]}}", "`jobs.t.steps[make lint]` is new"},
		{"a.yml", deep, "`…resources.limits.cpu` goes up"},
		{"a.yml", "name: A\n---\nname: B\nhost: «x¦y»", "`host` in document `B` is now `y`"},
		{"a.yml", "name: A\n---\n«¦name: C\n---\n»name: B", "document `C` is new"},
		{"a.json", `[{"name": "B", "ports": [1, 2, 3«¦, 4»]}]`, "`ports` in item `B` gains `4`"},
		{"a.json", `["a", "b", "c"«¦, "d"»]`, "the file gains `d`"},
	} {
		found := settingVerdicts(t, c.path, c.marked)
		assert.True(t, found[c.truth], "%s: %v", c.truth, found)
	}
}

func TestWhatIsInDoubtIsNotClaimed(t *testing.T) {
	for marked, doubtful := range map[string]string{
		"x: «60s¦1m»":                                   "`x`",
		"x: «66m¦1.1h»":                                 "`x`",
		"x: «1024MB¦1GB»":                               "`x`",
		"x: «10000¦10_000»":                             "`x`",
		"x: «1010MB¦1GB»":                               "`x` goes",
		"x: «1m¦7d»":                                    "`x` goes",
		"x: «500M¦7B»":                                  "`x` goes",
		"x: «!GetAZs ''¦[a]»":                           "`x`",
		"x: «500m¦1»":                                   "`x` goes",
		"x: «2000m¦1Gi»":                                "`x` goes",
		"x: «'2_1'¦'1_10'»":                             "`x` goes",
		"a: &a {k: 1}\nx: «*a¦{k: 1}»":                  "`x",
		"on: «true¦false»":                              "on.",
		"x: «make all¦[make, all]»":                     "`x`",
		"permissions: «write-all¦{models: read}»":       "models",
		"permissions: «write-all¦{<<: {issues: read}}»": "permissions",
	} {
		for statement := range settingVerdicts(t, "a.yml", marked+"\nz: «1¦2»") {
			assert.NotContains(t, statement, doubtful, marked)
		}
	}
}
