package behaviour

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// claimsAbout returns each claim that could be asked about a whole new function, and whether it is true.
func claimsAbout(t *testing.T, path, source string) map[string]bool {
	regions := slices.DeleteFunc(readChange(inputOf(t, path, "", source)).regions(), func(r *region) bool { return !r.hasRules() || !r.whole })
	require.NotEmpty(t, regions)
	claims := map[string]bool{}
	if ch := regions[0].explore(); ch != nil {
		for _, c := range ch.claims {
			claims[ch.word(c, true)] = !c.isPossible()
		}
	}
	return claims
}

// Each function in the archive is followed by claims: those that are asked and true, those that
// are asked and false, and those that must not have the key that the code seems to give them.
func TestClaimsAboutEachFunction(t *testing.T) {
	needGrammars(t)
	archive, err := txtar.ParseFile(filepath.Join("testdata", "rules.txtar"))
	require.NoError(t, err)
	for _, f := range archive.Files {
		t.Run(f.Name, func(t *testing.T) {
			source, expected, _ := strings.Cut(string(f.Data), "\n==\n")
			claims := claimsAbout(t, f.Name, source+"\n")
			require.NotEmpty(t, expected)
			for line := range strings.Lines(expected) {
				want, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
				got := "unasked"
				if isTrue, isAsked := claims[text]; isAsked {
					got = fmt.Sprint(isTrue)
				}
				if banned, isBan := strings.CutPrefix(want, "not "); isBan {
					assert.NotEqual(t, banned, got, text)
				} else {
					assert.Equal(t, want, got, "%s\n%v", text, claims)
				}
			}
		})
	}
}

const exporting = `+package p
+func list(opts *Options) error {
+	if err := opts.StartPager(); err != nil {
+		warn(err)
+	}
+	items, err := fetch(opts)
+	if err != nil {
+		return err
+	}
+	if len(items) == 0 {
+		return ErrNone
+	}
+	if opts.Exporter != nil {
+		return opts.Exporter.Write(items)
+	}
+	return render(items)
+}
`

func TestARuleQuestionHasManyKeysAndEachAgreesWithItsClaims(t *testing.T) {
	needGrammars(t)
	c := readChange(editOf(t, "f.go", exporting))
	found := c.rules(c.regions())
	require.NotEmpty(t, found)
	keys, texts := map[string]int{}, map[string]bool{}
	const asked = 400
	for seed := range uint64(asked) {
		q, _ := found[0].Make(seed)
		require.Len(t, q.Choices, claimsAsked)
		require.True(t, allDifferent(q.Choices))
		keys[fmt.Sprint(q.Key.Choices)]++
		for i, text := range q.Choices {
			isTrue := slices.Contains(q.Key.Choices, i)
			if earlier, seen := texts[text]; seen {
				require.Equal(t, earlier, isTrue, text)
			}
			texts[text] = isTrue
			assert.Contains(t, q.Key.Explanation, fmt.Sprintf("%s: %t\n", text, isTrue))
		}
		assert.Contains(t, q.Key.Explanation, "f.go:")
	}
	assert.Greater(t, len(texts), claimsAsked, "a second try has other claims")
	for key, n := range keys {
		assert.Less(t, n*minAnswers, asked*3/2, key)
	}
}

func TestNoRuleIsAskedOfLogicThatTheEditLeftAlone(t *testing.T) {
	needGrammars(t)
	kept := strings.ReplaceAll(exporting, "\n+", "\n ")[1:]
	c := readChange(editOf(t, "f.go", " "+strings.Replace(kept, " 	return render(items)", "-	return render(items)\n+	return renderAll(items)", 1)))
	assert.Empty(t, c.rules(c.regions()))
}
