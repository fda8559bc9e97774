package secrets

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func libraryRules(t *testing.T) *config.Config {
	rules, err := config.Default()
	require.NoError(t, err)
	return rules
}

// An oracle is the library's own detector.
type oracle struct {
	t        *testing.T
	detector *detect.Detector
	// fired holds the rules that have reported something, alone or as a part.
	fired map[string]bool
}

// newOracle gives each rule that has parts, and is sure of its own half, a twin
// without them: Find reports such a half alone.
func newOracle(t *testing.T) oracle {
	rules := libraryRules(t)
	for _, twin := range rules.GetOrderedRules() {
		if len(twin.Components) == 0 || twin.Confidence != "high" {
			continue
		}
		twin.RuleID, twin.Components = twin.RuleID+"-alone", nil
		rules.Rules[twin.RuleID], rules.OrderedRules = twin, append(rules.OrderedRules, twin.RuleID)
		for _, keyword := range twin.Keywords {
			rules.KeywordToRules[keyword] = append(rules.KeywordToRules[keyword], twin.RuleID)
		}
	}
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true
	return oracle{t, detector, map[string]bool{}}
}

func (o oracle) find(text string) []Secret {
	var found []Secret
	for _, finding := range o.detector.DetectString(text) {
		found, o.fired[finding.RuleID] = append(found, Secret{finding.Secret, finding.Match}), true
		for _, set := range finding.ComponentSets {
			for _, p := range set.Components {
				found, o.fired[p.RuleID] = append(found, Secret{p.Secret, p.Match}), true
			}
		}
	}
	return found
}

// agrees checks that Find reports the same secrets, and returns them.
func (o oracle) agrees(text string) []Secret {
	o.t.Helper()
	want, got := o.find(text), Find(text)
	assert.Empty(o.t, without(want, got), "missed in %.2000q", text)
	assert.Empty(o.t, without(got, want), "only ours in %.2000q", text)
	return got
}

func without(all, others []Secret) []Secret {
	return slices.DeleteFunc(slices.Clone(all), func(s Secret) bool { return slices.Contains(others, s) })
}

func TestEveryRuleFindsWhatTheLibraryFinds(t *testing.T) {
	const atLeast, atMost = 4, 300
	o, s := newOracle(t), newSampler(t)
	for _, r := range s.rules.GetOrderedRules() {
		if r.Regex == nil || r.SkipReport {
			continue
		}
		proved := func() bool {
			return r.Path != nil || o.fired[r.RuleID] && !slices.ContainsFunc(r.Components, func(c *config.Component) bool { return !o.fired[c.RuleID] })
		}
		for n := 0; n < atLeast*(1+3*len(r.Components)) || n < atMost && !proved(); n++ {
			o.agrees(s.text(r))
		}
		assert.True(t, proved(), "no sample set off %s and its parts", r.RuleID)
	}
}

func TestCrowdedAndEncodedSecretsAreFoundAsTheLibraryFindsThem(t *testing.T) {
	o, s := newOracle(t), newSampler(t)
	rules := slices.DeleteFunc(s.rules.GetOrderedRules(), func(r config.Rule) bool { return r.Regex == nil })
	found := 0
	for range 60 {
		var texts []string
		for range 3 {
			texts = append(texts, s.text(rules[s.IntN(len(rules))]))
		}
		text := strings.Join(texts, s.oneOf(" ", "\n", ", password = ", "\napi_key: ", " https://app:"))
		for _, form := range []string{text, base64.StdEncoding.EncodeToString([]byte(text)), hex.EncodeToString([]byte(text)), url.QueryEscape(text)} {
			found += len(o.agrees(s.oneOf("", "token = ", `data = "`, "é\xff ") + form))
		}
	}
	require.Greater(t, found, 100)
}

// The secrets are made up, and put together here so that no scanner takes this
// file for a leak.
const random = "Zq8Lm3Xv7Rt1Yb5Nc9Kd2Wf6Hs4Jg0PeTuAo"

func TestAPartIsFoundAsFarAwayAsTheLibraryFindsIt(t *testing.T) {
	o := newOracle(t)
	password, user := `password = "`+random[:10]+`";`, ` user = "marguerite";`
	var gaps []string
	for n := range 9 {
		gaps = append(gaps, strings.Repeat("\n", n))
	}
	for n := 170; n < 205; n++ {
		gaps = append(gaps, strings.Repeat(" ", n))
	}
	counts := map[int]bool{}
	for _, gap := range gaps {
		counts[len(o.agrees(password+gap+user))] = true
		counts[len(o.agrees(user+gap+password))] = true
	}
	require.Equal(t, map[int]bool{1: true, 2: true}, counts, "the gaps lie on both sides of the limit")
}

func TestFiltersKnowWhatSurroundsAMatch(t *testing.T) {
	o := newOracle(t)
	key := `api_key = "` + random[:32] + `"`
	for text, isSecret := range map[string]bool{
		key:                                             true,
		"bugſnag\n" + key:                               true,
		"bugsnag\r" + key + "\rbugsnag":                 true,
		key + ";\nRUN --mount=type=secret,id=a":         true,
		`password = "/etc/app/pass.txt"`:                false,
		"bugsnag: " + key:                               false,
		key + " # bugsnag":                              false,
		"RUN --mount=type=secret,id=a " + key:           false,
		"RUN --mount=type=secret,id=a\n" + key:          true,
		`ſecret = "` + random[:32] + `"`:                true,
		"\u212aey = \"" + random + `"`:                  true,
		`api_key = "load_default_value_from_store_v2"`:  false,
		`password = "${DATABASE_PASSWORD}"`:             false,
		`url = "postgres://app:` + random + `@db.corp"`: true,
	} {
		assert.Equal(t, isSecret, len(o.agrees(text)) > 0, "%q", text)
	}
}

func TestOrdinaryTextIsReadAsTheLibraryReadsIt(t *testing.T) {
	o := newOracle(t)
	for _, pattern := range []string{"*.go", "../llm/*.go", "../../docs/models.md", "../../go.sum"} {
		paths, _ := filepath.Glob(pattern)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			o.agrees(string(text))
		}
	}
}
