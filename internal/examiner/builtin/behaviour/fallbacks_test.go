package behaviour

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheFirstSourceWithAValueIsTaken(t *testing.T) {
	order := []string{"`cli`", "`env()`", "`file.port`"}
	for path, source := range map[string]string{
		"f.js": "function port() {\n  return cli ?? env() ?? file.port ?? 80;\n}\n",
		"f.py": "def port():\n    return cli or env() or file.port\n",
		"f.rs": "fn port() -> Option<u16> {\n    cli.or_else(|| { env() }).or(file.port)\n}\n",
	} {
		found := readChange(inputOf(t, path, "", source)).chains()
		require.Len(t, found, 1, path)
		keys := map[string]bool{}
		for seed := range uint64(40) {
			q, _ := found[0].Make(seed)
			keys[q.Key.Text] = true
			place := func(letter string) int {
				return slices.IndexFunc(order, func(name string) bool { return strings.Contains(q.Prompt, "  "+letter+". "+name) })
			}
			cases, _ := Sorted(q.Prompt)
			for i, text := range cases {
				words := strings.Fields(text)
				assert.Equal(t, min(place(words[1]), place(words[3])), place(q.Key.Points[i]), render(q))
			}
		}
		assert.GreaterOrEqual(t, len(keys), minAnswers)
	}
}

func TestNotEveryRowOfOperatorsIsAskedForItsOrder(t *testing.T) {
	for name, sides := range map[string][2]string{
		"it is only tested":          {"", "if (a || b || c) go();"},
		"its operands are tests":     {"", "x = a > 1 || b || c;"},
		"one source is in another":   {"", "x = a.b ?? a ?? c;"},
		"one is in another by ?.":    {"", "x = e?.data?.text || e.data || e.text;"},
		"a literal cuts it short":    {"", "x = a ?? 1 ?? b ?? c;"},
		"a constant cuts it short":   {"", "x = a || LIMIT || b || c;"},
		"a conversion is never null": {"", "x = String(a) ?? b ?? c;"},
		"nor is a promise":           {"", "async function load() {}\nx = a ?? load() ?? c;"},
		"it has two sources":         {"", "x = a ?? b ?? 1;"},
		"only its owner was renamed": {"x = o.a ?? o.b ?? o.c;", "x = p.a ?? p.b ?? p.c;"},
	} {
		assert.Empty(t, readChange(inputOf(t, "f.js", sides[0]+"\n", sides[1]+"\n")).chains(), name)
	}
}
