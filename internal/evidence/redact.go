package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"

	"github.com/git-sphinx/git-sphinx/internal/diff"
)

// detector takes some 50 ms to build, so it is built on first need. It only
// detects: no secret is ever sent anywhere to be validated.
var detector = sync.OnceValue(func() *detect.Detector {
	rules, err := config.Default()
	if err != nil {
		panic(fmt.Errorf("the built-in secret rules do not load: %w", err))
	}
	for _, id := range slices.Clone(rules.OrderedRules) {
		rule := rules.Rules[id]
		rule.ValidateExpr = ""
		rules.Rules[id] = rule
		// Some rules report a token only beside its other half. One that is sure
		// of its own half gets a twin that does not wait for the other.
		if len(rule.Components) > 0 && rule.Confidence == "high" {
			rule.RuleID, rule.Components = id+"-alone", nil
			rules.Rules[rule.RuleID], rules.OrderedRules = rule, append(rules.OrderedRules, rule.RuleID)
			for _, keyword := range rule.Keywords {
				rules.KeywordToRules[keyword] = append(rules.KeywordToRules[keyword], rule.RuleID)
			}
		}
	}
	d := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	d.IgnoreGitleaksAllow = true // a file does not get to say that its secret may leave
	return d
})

// The rules scan about 1 MB a second. A text longer than scanWhole is scanned
// only near what has the shape of a secret, and if even that is more than
// scanWhole, all that has the shape is redacted unscanned.
const scanWhole = 256 << 10

// Redact returns text with a name such as REDACTED_1 for each secret in it.
func Redact(text string) string { return (&Change{}).redact(text)[0] }

// redact gives a secret the same name in all the texts, and different secrets
// different names, so that a diff still shows that one changed. Lines keep their
// numbers.
func (c *Change) redact(texts ...string) []string {
	return c.redactKnowing(nil, texts)
}

// redactEdit is like redact for the two sides of an edit. However long they are,
// all the rules run on the hunks of one that can leave the machine.
func (c *Change) redactEdit(before, after string) []string {
	var patch strings.Builder
	if !c.local && max(len(before), len(after)) > scanWhole {
		for _, hunk := range diff.Compare(before, after).Hunks(3) {
			for _, line := range hunk.Lines {
				patch.WriteString(line.Text[:min(len(line.Text), max(scanWhole-patch.Len(), 0))])
				patch.WriteByte('\n')
			}
		}
	}
	return c.redactKnowing(secretsIn(patch.String()), []string{before, after})
}

func (c *Change) redactKnowing(found []secret, texts []string) []string {
	out := slices.Clone(texts)
	for i, text := range texts {
		if c.local || len(text) > scanWhole {
			spans := suspectSpans(text)
			if text = surroundings(text, spans); len(text) > scanWhole {
				out[i] = blankSpans(texts[i], spans)
				continue
			}
		}
		found = append(found, secretsIn(text)...)
	}
	if replacer := replacerFor(found); replacer != nil {
		for i := range out {
			out[i] = replacer.Replace(out[i])
		}
	}
	return out
}

// A secret is a value, and the text that gave it away.
type secret struct{ value, match string }

func secretsIn(text string) []secret {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	var found []secret
	for _, finding := range detector().DetectString(text) {
		found = append(found, secret{finding.Secret, finding.Match})
		for _, set := range finding.ComponentSets {
			for _, part := range set.Components {
				found = append(found, secret{part.Secret, part.Match})
			}
		}
	}
	return found
}

func replacerFor(found []secret) *strings.Replacer {
	// A value this long is no ordinary word, so it goes wherever it stands.
	const distinctive = 12
	names := map[string]string{}
	var pairs [][2]string
	for _, s := range found {
		if s.value == "" {
			continue
		}
		if names[s.value] == "" {
			names[s.value] = fmt.Sprintf("REDACTED_%d", len(names)+1) + strings.Repeat("\n", strings.Count(s.value, "\n"))
		}
		if at := strings.LastIndex(s.match, s.value); len(s.value) < distinctive && at >= 0 {
			pairs = append(pairs, [2]string{s.match, s.match[:at] + names[s.value] + s.match[at+len(s.value):]})
		} else {
			pairs = append(pairs, [2]string{s.value, names[s.value]})
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	slices.SortStableFunc(pairs, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	var flat []string
	for _, pair := range pairs {
		flat = append(flat, pair[0], pair[1])
	}
	return strings.NewReplacer(flat...)
}
