package jsonedit

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var layouts = []string{
	"{}\n", `{"a":1}`, `{"a": 1, "list": [1, 2]}`, "{\n\t\"a\": 1\n}\n", "\ufeff{\r\n    \"a\": 1,\r\n}\r\n",
	"// top\n{\n  \"list\": [\n    1 // one\n  ], // mine\n  \"a\": 1.50 /* b\n c */\n\n}\n", "{\n  // nothing yet\n}", "{ \"list\": [ 1, ] }",
}

func addAndRemove(t *testing.T, d *Document) {
	hadList := d.Get("list") != nil
	require.NoError(t, d.Set([]string{"new", "deep"}, map[string]any{"k": true}))
	require.NoError(t, d.Append([]string{"list"}, "ours"))
	added, err := Parse(d.String())
	require.NoError(t, err, d.String())
	assert.Equal(t, true, added.Get("new", "deep", "k"))
	assert.True(t, added.DeleteFunc([]string{"list"}, "", func(v any) bool { return v == "ours" }))
	if !hadList {
		added.Delete("list")
	}
	added.Delete("new")
	*d = *added
}

func TestRemovalRestoresTheBytes(t *testing.T) {
	for _, text := range layouts {
		d, err := Parse(text)
		require.NoError(t, err)
		addAndRemove(t, d)
		assert.Equal(t, text, d.String())
	}
}

func FuzzRemovalRestoresTheMeaning(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if err != nil || d.find([]string{"new"}) != nil {
			t.Skip()
		}
		if _, isList := d.Get("list").([]any); !isList && d.find([]string{"list"}) != nil {
			t.Skip()
		}
		want := d.Get()
		addAndRemove(t, d)
		after, err := Parse(d.String())
		require.NoError(t, err)
		assert.Equal(t, want, after.Get())
	})
}

func TestAdditionsFollowTheLayout(t *testing.T) {
	d, err := Parse("{\n\t\"a\": 1 // mine\n}\n")
	require.NoError(t, err)
	require.NoError(t, d.Append([]string{"b", "c"}, map[string]int{"d": 2}))
	assert.Equal(t, "{\n\t\"a\": 1, // mine\n\t\"b\": {\n\t\t\"c\": [\n\t\t\t{\n\t\t\t\t\"d\": 2\n\t\t\t}\n\t\t]\n\t}\n}\n", d.String())
}

func TestNestedListsAreThinnedOrDropped(t *testing.T) {
	d, err := Parse(`{"l": [{"in": ["ours", "mine"]}, {"in": ["ours"]}, {"in": []}]}`)
	require.NoError(t, err)
	d.DeleteFunc([]string{"l"}, "in", func(v any) bool { return v == "ours" })
	assert.JSONEq(t, `{"l": [{"in": ["mine"]}, {"in": []}]}`, d.String())
}

func TestWrongShapesAreNamed(t *testing.T) {
	d, err := Parse(`{"a": 1}`)
	require.NoError(t, err)
	assert.EqualError(t, d.Set([]string{"a", "b"}, 1), `"a" is not an object`)
	assert.EqualError(t, d.Append([]string{"a"}, 1), `"a" is not a list`)
	_, err = Parse("{\n oops")
	assert.ErrorContains(t, err, "line 2")
}
