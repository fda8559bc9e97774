package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/diff"
	"github.com/git-sphinx/git-sphinx/internal/secrets"
)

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
	return c.redactKnowing(secrets.Find(patch.String()), []string{before, after})
}

func (c *Change) redactKnowing(found []secrets.Secret, texts []string) []string {
	out := slices.Clone(texts)
	for i, text := range texts {
		if c.local || len(text) > scanWhole {
			spans := suspectSpans(text)
			if text = surroundings(text, spans); len(text) > scanWhole {
				out[i] = blankSpans(texts[i], spans)
				continue
			}
		}
		found = append(found, secrets.Find(text)...)
	}
	if replacer := replacerFor(found); replacer != nil {
		for i := range out {
			out[i] = replacer.Replace(out[i])
		}
	}
	return out
}

func replacerFor(found []secrets.Secret) *strings.Replacer {
	// A value this long is no ordinary word, so it goes wherever it stands.
	const distinctive = 12
	names := map[string]string{}
	var pairs [][2]string
	for _, s := range found {
		if s.Value == "" {
			continue
		}
		if names[s.Value] == "" {
			names[s.Value] = fmt.Sprintf("REDACTED_%d", len(names)+1) + strings.Repeat("\n", strings.Count(s.Value, "\n"))
		}
		if at := strings.LastIndex(s.Match, s.Value); len(s.Value) < distinctive && at >= 0 {
			pairs = append(pairs, [2]string{s.Match, s.Match[:at] + names[s.Value] + s.Match[at+len(s.Value):]})
		} else {
			pairs = append(pairs, [2]string{s.Value, names[s.Value]})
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
