package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// waysOf returns the answer to each case that an edit's best question has under a few seeds.
func waysOf(t *testing.T, path, edit string) map[string]string {
	needGrammars(t)
	found := Candidates(editOf(t, path, edit[1:]))
	require.NotEmpty(t, found)
	ways := map[string]string{}
	for seed := range uint64(12) {
		q, _ := found[0].Make(seed)
		cases, _ := Sorted(q.Prompt)
		for i, text := range cases {
			ways[text] = q.Key.Points[i]
		}
		for i, text := range q.Choices {
			ways[text] = map[bool]string{true: "selected"}[strings.Contains(render(q), "[x] "+q.Choices[i]+"\n")]
		}
	}
	return ways
}

func TestAWiderTypeTestIsAskedByTheTypeOfTheValue(t *testing.T) {
	assert.Equal(t, map[string]string{"chunk is of type bytes": "D", "chunk is of type memoryview": "B", "chunk is of none of the named types": "A"}, waysOf(t, "f.py", `
 def send(chunk):
-    if not isinstance(chunk, bytes):
+    if not isinstance(chunk, (bytes, memoryview)):
         chunk = encode(chunk)
     write(chunk)
`))
	assert.Equal(t, map[string]string{"rv is of type dict": "A", "rv is of type tuple": "C", "rv is of none of the named types": "D"}, waysOf(t, "f.py", `
 def respond(rv):
-    if isinstance(rv, dict):
+    if isinstance(rv, (dict, tuple)):
         return encode(rv)
`))
}

func TestANewCaseOfATypeSwitchIsAskedByTheTypeOfTheValue(t *testing.T) {
	assert.Equal(t, map[string]string{"v is of type *File": "B", "v is of type time.Time": "D", "v is of none of the named types": "A"}, waysOf(t, "f.go", `
 package p

 func set(v any) error {
 	switch v := v.(type) {
 	case time.Time:
 		return setTime(v)
+	case *File:
+		return nil
 	}
 	return decode(v)
 }
`))
}

func TestTypesThatMayOverlapAreNotToldApart(t *testing.T) {
	neverSays(t, []forbidden{
		{"an abstract class holds many types", "f.py", `
 def send(data):
-    if isinstance(data, Iterable):
+    if isinstance(data, Iterable) and not isinstance(data, (bytes, dict)):
         return stream(data)
     return write(data)
`, `is of type`},
		{"one class gives way to another, which may extend it", "f.py", `
 def retry(error, attempts):
-    if isinstance(error, (Timeout, Reset)):
+    if isinstance(error, (ReadTimeout, Reset)):
         return again(attempts)
     return give_up()
`, claimsAChange},
		{"a subclass is no longer spelt out", "f.py", `
 def encode(value):
-    if isinstance(value, (dict, OrderedDict, tuple)):
+    if isinstance(value, (dict, tuple)):
         return as_pairs(value)
     return as_text(value)
`, `is of type OrderedDict`},
		{"a type is spelt otherwise", "f.go", `
 package p

 func size(v any) int {
 	switch v.(type) {
-	case []byte:
+	case []uint8:
 		return count(v)
 	case string:
 		return length(v)
 	}
 	return 0
 }
`, `\[\]byte|` + claimsAChange},
		{"an interface above takes the value first", "f.go", `
 package p

 func code(v any) int {
 	switch v.(type) {
 	case error:
 		return failed(v)
+	case *os.PathError:
+		return missing(v)
 	}
 	return 0
 }
`, `is of type`},
		{"an enum's member is no function", "f.py", `
+def show(default):
+    if isinstance(default, (Colour, tuple)):
+        note(default)
+    if inspect.isfunction(default):
+        return "(dynamic)"
+    return render(default)
`, `is of type.*isfunction\(default\).? (is truthy|= True)`},
	})
}

func TestAnAbstractTypeIsSetBesideOneThatBelongsToIt(t *testing.T) {
	ways := waysOf(t, "f.py", `
 def send(data):
-    if isinstance(data, Iterable):
+    if isinstance(data, Iterable) and not isinstance(data, dict):
         return stream(data)
`)
	assert.Equal(t, "B", ways["isinstance(data, Iterable) is True; isinstance(data, dict) is True"])
	assert.NotContains(t, ways, "isinstance(data, Iterable) is False; isinstance(data, dict) is True")
}
