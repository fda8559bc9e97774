package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code/walk"
)

// TestOperationsAgreeWithTheRealToolchains runs expressions of one input, v, on the values
// that are drawn for it, both here and in the language itself.
func TestOperationsAgreeWithTheRealToolchains(t *testing.T) {
	for _, c := range []struct {
		file, run, function, program, line string
		expressions                        []string
	}{
		{
			"f.go", "go run", "package p\nfunc f(v []byte) bool {\n\treturn %s\n}\n",
			"package main\nimport (\"bytes\"; \"fmt\")\nfunc main() {\n%s}\n", "{ v := []byte(%s); fmt.Println(%s) }\n",
			[]string{
				`len(bytes.TrimSpace(v)) == 0`, `bytes.HasPrefix(bytes.ToLower(v), []byte("ab"))`, `bytes.HasSuffix(v, []byte("\n"))`,
				`bytes.Contains(v, []byte("--"))`, `len(bytes.TrimPrefix(v, []byte("a"))) > 2`, `len(bytes.TrimSuffix(v, []byte("a"))) > 2`,
				`bytes.EqualFold(v, []byte("get"))`, `bytes.IndexByte(v, '=') > 0`,
			},
		},
		{
			"text.go", "go run", "package p\nfunc f(v string) bool {\n\treturn %s\n}\n",
			"package main\nimport (\"fmt\"; \"path/filepath\"; \"strings\"; \"unicode/utf8\")\nfunc main() {\n%s}\n", "{ v := %s; fmt.Println(%s) }\n",
			[]string{
				`len(strings.Fields(v)) > 1`, `len(strings.Replace(v, "-", "", 1)) > 3`, `len(strings.Replace(v, "-", "", -1)) > 2`,
				`utf8.RuneCountInString(v) > 2 || len(v) > 3`, `len([]rune(v)) < 3`, `!filepath.IsAbs(v)`, `len(filepath.Clean(v)) > 2`,
				`strings.HasPrefix(filepath.Join("/srv", v), "/srv"+string(filepath.Separator))`,
			},
		},
		{
			"text.js", "node", "function f(v) {\n  return %s;\n}\n", "const path = require('path');\n%s", "{ const v = %s; console.log(%s); }\n",
			[]string{
				`Buffer.byteLength(v) > 3`, `new TextEncoder().encode(v).length > v.length`, `!/[\r\n]/.test(v)`, `!/\t|\n/.test(v)`, `!path.isAbsolute(v)`,
				`path.join("/srv", v, "/").length > 7`, `path.resolve("/srv", v).startsWith("/srv" + path.sep)`, `path.normalize(v).length > 2`,
				`v.split(",", 1)[0].length > 0`, `v.split("=", 2).length > 1`,
			},
		},
		{"text.ts", "node", "function f(v: string) {\n  return %s;\n}\n", "%s", "{ const v = %s; console.log(%s); }\n", []string{`[...v].length > 2 || v.length > 3`, `Array.from(v).length < 3`}},
		{
			"text.py", "python3", "def f(v):\n    return %s\n", "import os\n%s", "v = %s; print(%s)\n",
			[]string{
				`len(v.split()) > 1`, `len(v.splitlines()) > 1`, `os.path.splitext(v)[1] == ".b"`, `len(v.replace("-", "", 1)) > 3`, `len(v.encode()) > 3 and len(v) < 4`,
				`os.path.join("/srv", v).startswith("/srv")`, `os.path.abspath(os.path.join("/srv", v)).startswith("/srv" + os.sep)`, `len(os.path.normpath(v)) > 2`,
			},
		},
		{
			"Text.java", "java", "class F {\n  boolean f(String v) {\n    return %s;\n  }\n}\n",
			"import java.nio.charset.StandardCharsets;\nimport java.util.Optional;\nclass F { public static void main(String[] a) {\n%s} }\n", "{ String v = %s; System.out.println(%s); }\n",
			[]string{
				`v.split(",").length > 1`, `v.split("\\.", -1).length > 1`, `v.split("=", 2).length > 1`, `!Boolean.parseBoolean(v)`,
				`!Optional.ofNullable(v).filter(x -> !x.isEmpty()).isPresent()`,
				`v.getBytes(StandardCharsets.UTF_8).length > 3`, `v.codePointCount(0, v.length()) > 2 || v.length() > 3`,
			},
		},
		{
			"Held.java", "java", "class F {\n  boolean f(Optional<Integer> v) {\n    return %s;\n  }\n}\n",
			"import java.util.Optional;\nclass F { public static void main(String[] a) {\n%s} }\n", "{ Optional<Integer> v = %s; System.out.println(%s); }\n",
			[]string{
				`v.orElse(4) > 3`, `v.isPresent() && v.get() < 3`, `v.isEmpty() || v.orElseThrow() > 2`, `v.filter(x -> x > 0).orElseGet(() -> 7) > 5`,
				`v.map(x -> x * 2).filter(x -> x != 4).orElse(0) > 1`, `!v.map(x -> x > 2 ? x : null).isPresent()`, `v.or(() -> Optional.of(3)).get() == 3`,
				`!v.flatMap(x -> x < 2 ? Optional.empty() : Optional.of(x)).isEmpty()`,
			},
		},
		{
			"f.ts", "node", "function f(v: number) {\n  return %s;\n}\n", "%s", "{ const v = %s; console.log(%s); }\n",
			[]string{`!Number.isFinite(v)`, `!Number.isInteger(v)`, `!Number.isSafeInteger(v)`, `!Number.isNaN(v)`, `!isNaN(v)`, `!isFinite(v)`, `v.toString().length > 1`},
		},
		{
			"f.js", "node", "function f(v) {\n  return %s;\n}\n", "%s", "{ const v = %s; console.log(%s); }\n",
			[]string{`typeof v === "string" || !Number.isFinite(v)`, `typeof v === "number" && !Number.isInteger(v)`, `v.trimLeft() === "a"`, `v.trimRight() === "a"`},
		},
		{
			"f.py", "python3", "def f(v):\n    return %s\n", "%s", "v = %s; print(%s)\n",
			[]string{`v.endswith("s") and int(v[:-1]) > 12`, `len(v.rstrip(".py")) > 2`, `not ((v > 3) ^ (v < 6))`},
		},
		{
			"F.java", "java", "class F {\n  boolean f(int v) {\n    return %s;\n  }\n}\n",
			"class F { public static void main(String[] a) {\n%s} }\n", "{ int v = %s; System.out.println(%s); }\n",
			[]string{`Math.floorMod(v, 4) > 1`, `Math.floorMod(v, -4) < -1`},
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			needTools(t, strings.Fields(c.run)[0])
			var lines, ours []string
			for _, expression := range c.expressions {
				results := resultsOf(t, c.file, fmt.Sprintf(c.function, expression))
				require.Greater(t, len(results), 1, expression)
				for v, result := range results {
					lines, ours = append(lines, fmt.Sprintf(c.line, v, expression)), append(ours, result)
				}
			}
			name := strings.Replace(c.file, ".ts", ".js", 1)
			results := strings.Fields(runScript(t, map[string]string{name: fmt.Sprintf(c.program, strings.Join(lines, ""))}, c.run+" "+name, ""))
			require.Len(t, results, len(ours))
			for i, theirs := range results {
				assert.Equal(t, theirs, ours[i], lines[i])
			}
		})
	}
}

// resultsOf returns what a new function returns for each value that v is given, where nothing else is assumed.
func resultsOf(t *testing.T, path, source string) map[string]string {
	results := map[string]string{}
	regions := readChange(inputOf(t, path, "", source)).regions()
	r := regions[slices.IndexFunc(regions, func(r *region) bool { return !r.after.IsCondition && slices.Contains(r.after.Parameters, "v") })]
	for seed := range uint64(6) {
		s := newStudy(r, seed)
		for _, one := range s.runs {
			trace := s.scene.Run(r.after, one.world.Closed(one.world.Facts), walk.Probe{Result: true})
			if trace == nil || trace.Value == "" || len(trace.Facts) != 1 || trace.Facts[0].Subject != "v" {
				continue
			}
			if v, isExact := strings.CutPrefix(trace.Facts[0].Claim, "= "); isExact {
				results[v] = trace.Value
			} else if content, isHeld := strings.CutPrefix(v, "holds "); isHeld {
				results["Optional.of("+content+")"] = trace.Value
			} else if v == "is empty" && strings.Contains(source, "Optional<") {
				results["Optional.empty()"] = trace.Value
			}
		}
	}
	return results
}
