package structured

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var samples = map[Format]string{
	JSON: "{\"a\": {\"on\": true},\n// why\n\"b\": [{},\n{\"n\": 5, \"s\": \"x\"}],}",
	YAML: "a: {on: true}\nb:\n- {}\n- {n: 5, s: x}\n",
	TOML: "a.on = true\n[[b]]\n[[b]]\nn = 5\ns = 'x'\n",
}

func TestEveryFormatHasOneShape(t *testing.T) {
	for format, text := range samples {
		v, err := Parse(format, text)
		require.NoError(t, err, format)
		assert.Equal(t, Bool, v.Get("a", "on").Kind, format)
		require.Len(t, v.Get("b").Items, 2, format)
		n := v.Get("b").Items[1].Get("n")
		assert.Equal(t, []any{Number, "5", 4}, []any{n.Kind, n.Text, n.Line}, format)
		assert.Equal(t, "x", v.Get("b").Items[1].Get("s").Text, format)
		assert.Nil(t, v.Get("a", "on", "deeper"), format)
	}
}

func TestHostileInputStaysSmall(t *testing.T) {
	_, err := Parse(JSON, strings.Repeat("[", 100_000))
	require.Error(t, err)
	v, err := Parse(YAML, "a: &a [*a, *a]\n")
	require.NoError(t, err)
	assert.Equal(t, "*a", v.Get("a").Items[0].Text)
}

func FuzzParse(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for format := range samples {
			if v, err := Parse(format, text); err == nil {
				again, _ := Parse(format, text)
				require.True(t, v.Equal(again))
			}
		}
	})
}
