package gate_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
	"github.com/git-sphinx/git-sphinx/internal/hint"
)

func load(t *testing.T, name, content string) (*gate.Rules, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	return gate.LoadRules(dir)
}

func mustLoad(t *testing.T, name, content string) *gate.Rules {
	rules, err := load(t, name, content)
	require.NoError(t, err, "%q", content)
	return rules
}

// asSaved returns a text in the forms that editors and shells give it.
func asSaved(text string) []string {
	forms := []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), text + "\x1a"}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
			forms = append(forms, encoded)
		}
	}
	return forms
}

func TestAPolicyMeansTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "{\n  \"level\": \"thorough\",\n  \"branches\": [\"main\"],\n  \"exclude\": [\"a//b#c\"]\n}\n"
	want := mustLoad(t, gate.PolicyFile, clean).Policy
	require.Equal(t, gate.Thorough, want.Level)
	for _, form := range append(asSaved(clean),
		"// ours\n{/* why */ \"Level\": \" Thorough\", # too\n \"BRANCHES\": \"main\", \"exclude\": \"a//b#c\",} // end",
		"{\u00a0\"version\": 1.0, \"enabled\": \"True\", \"exclude\": [\"a//b#c\",], \"branches\": [\"refs/heads/main\", \"main\"], \"level\": \"thorough\"}",
	) {
		require.Equal(t, want, mustLoad(t, gate.PolicyFile, form).Policy, "%q", form)
	}
	require.Equal(t, want, mustLoad(t, ".sphinx.json", clean).Policy)
	require.Equal(t, gate.DefaultPolicy(), mustLoad(t, gate.PolicyFile, "\n").Policy)
}

func TestAFaultInAPolicyIsNamed(t *testing.T) {
	for content, want := range map[string][2]string{
		"{\n\"branchs\": []}":                     {`line 2: unknown key "branchs"`, `"branches"`},
		"/*\n*/{\"level\": \"thourough\"}":        {`line 2: "level" cannot be "thourough"`, `"thorough"`},
		`{"events": ["prepush"]}`:                 {`"events" cannot be`, `"pre-push"`},
		`{"enabled": 0}`:                          {`"enabled" cannot be 0`, "true, false"},
		`{"branches": "main, master"}`:            {"is not one name", "its own string"},
		`{"branches": null}`:                      {"must list patterns", "double quotes"},
		`{"mode": "block", "Mode": "advisory"}`:   {"set twice", "keep one"},
		`{"version": 2}`:                          {"version 2", "upgrade"},
		`{"paths": [{"match": "a"}]}`:             {`needs "match" and "level"`, "write it as"},
		`{"ceilings": {"nesting": 4}}`:            {"unknown key", `"nestingDepth"`},
		`{"ceilings": {"nestingDepth": -1}}`:      {"whole number", "such as"},
		`{"baseUrl": "http://elsewhere.invalid"}`: {"unknown key", "git config sphinx.baseUrl"},
		`{“level”: “relaxed”}`:                    {"line 1", "straight double quotes"},
		`[]`:                                      {"must be an object", "write it as"},
		strings.Repeat("[", 1<<20):                {"nested", "brackets"},
		strings.Repeat(" ", 1<<20+1):              {"limit of 1 MiB", "shorten"},
	} {
		_, err := load(t, gate.PolicyFile, content)
		require.ErrorContains(t, err, want[0])
		require.Contains(t, hint.Of(err), want[1])
	}
}

func TestTheSchemaAndTheParserKnowTheSameKeys(t *testing.T) {
	content, err := os.ReadFile("../docs/sphinxconfig.schema.json")
	require.NoError(t, err)
	var schema struct {
		Properties map[string]struct{ Default json.RawMessage }
	}
	require.NoError(t, json.Unmarshal(content, &schema))
	defaults := map[string]json.RawMessage{}
	for key, property := range schema.Properties {
		if property.Default != nil {
			defaults[key] = property.Default
		}
	}
	file, err := json.Marshal(defaults)
	require.NoError(t, err)
	require.Equal(t, encode(t, gate.DefaultPolicy()), encode(t, mustLoad(t, gate.PolicyFile, string(file)).Policy))

	full := gate.Policy{Exclude: []string{"a"}, Paths: []gate.PathRule{{}}, Ceilings: gate.Ceilings{NestingDepth: 1}}
	for key := range encode(t, full) {
		require.Contains(t, schema.Properties, key)
	}
}

func encode(t *testing.T, p gate.Policy) (keys map[string]any) {
	encoded, err := json.Marshal(p)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &keys))
	return keys
}

func TestCoverage(t *testing.T) {
	policy := mustLoad(t, gate.PolicyFile, `{"branches": ["!*/wip", "release/*", "v?"], "remotes": "!backup"}`).Policy
	for branch, want := range map[string]bool{"release/1/2": true, "v1": true, "vé": true, "v10": false, "release/wip": false, "my-release/1": false} {
		require.Equal(t, want, policy.Covers(gate.PrePush, "origin", "refs/heads/"+branch), branch)
	}
	require.False(t, policy.Covers(gate.PrePush, "backup", "refs/heads/v1"))
	require.False(t, policy.Covers(gate.PrePush, "origin", "refs/tags/v1"))
	require.False(t, policy.Covers(gate.PreCommit, "", "refs/heads/v1"))
}

func TestTheStrictestPathRuleWins(t *testing.T) {
	policy := mustLoad(t, gate.PolicyFile, `{"paths": [{"match": "tools/", "level": "relaxed"}, {"match": ["*.sql"], "level": "thorough"}]}`).Policy
	require.Equal(t, gate.Relaxed, policy.LevelFor("tools/a.go"))
	require.Equal(t, gate.Standard, policy.LevelFor("tools/a.go", "b.go"))
	require.Equal(t, gate.Thorough, policy.LevelFor("tools/a.sql", "b.go"))
}

func TestIgnoreRules(t *testing.T) {
	const file = "# ours\ndist/\n  *.gen.go  \n!keep.gen.go\n./notes\nwin\\dows\ncafe\u0301/\n\\#odd\nv[!0-9]\nout/\t# built\n\"a b\"\nlogs\\*.txt\n!.env\n.sphinx*\n"
	for _, form := range append(asSaved(file), file) {
		rules := mustLoad(t, gate.IgnoreFile, form)
		for _, path := range []string{
			"a/dist/x.js", "x.gen.go", "notes/a", "win/dows/a", "café/a", "#odd", "vx", "out/a", "a b", "logs/a.txt", ".env", "a/.ENV.local", "a/.aws/credentials",
			"Key.PEM", "my-Credentials.json", "service_account-1.json", ".secrets/a", "k8s/secrets.yaml", ".npmrc",
		} {
			require.True(t, rules.Ignores(path), "%s under %q", path, form)
		}
		for _, path := range []string{"dist", "keep.gen.go", "a/notes", "v1", "env.go", "credentials.go", gate.PolicyFile, gate.IgnoreFile, gate.SignersFile} {
			require.False(t, rules.Ignores(path), path)
		}
	}
	require.True(t, mustLoad(t, gate.IgnoreFile, "caf\xe9/\n").Ignores("café/a"), "Windows-1252")
	_, err := load(t, gate.IgnoreFile, strings.Repeat("a\n", 1<<19+1))
	require.ErrorContains(t, err, "limit of 1 MiB")
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	r, random := gittest.New(t), rand.New(rand.NewPCG(5, 6))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var paths []string
	for _, folder := range []string{"", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/", "a/a/b/"} {
		paths = append(paths, folder+"x.md", folder+"y.go")
	}
	for range 150 {
		file := ""
		for range 1 + random.IntN(4) {
			file += pick("", "", "!") + pick("", "", "/", "**/", "a/", "*/") + pick("a", "b", "a/", "b/", "*", "*/", "*.md", "x.*", "a/b", "?.go") + "\n"
		}
		file += pick("", "", "a/**\n", "a/**/x.md\n")
		r.Write(files{".gitignore": file, gate.IgnoreFile: file})
		out, _ := gitx.Git(t.Context(), r.Dir, gitx.Call{Args: append([]string{"check-ignore", "--no-index"}, paths...), AsUser: true})
		rules, err := gate.LoadRules(r.Dir)
		require.NoError(t, err)
		ours := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !rules.Ignores(path) })
		require.Equal(t, strings.Fields(string(out)), ours, file)
	}
}

func TestContext(t *testing.T) {
	for _, form := range asSaved("<!-- to do\n-->A worker.  \nIt retries.<!-- unclosed\n") {
		require.Equal(t, "A worker.\nIt retries.", mustLoad(t, gate.ContextFile, form).Context)
	}
	require.Len(t, mustLoad(t, gate.ContextFile, strings.Repeat("x", 16_000)).Context, 16_000)
	_, err := load(t, gate.ContextFile, strings.Repeat("x", 16_001))
	require.ErrorContains(t, err, "limit of 16,000")
}

func TestARuleFileMayNotBeASymlink(t *testing.T) {
	for _, name := range []string{gate.PolicyFile, gate.IgnoreFile, gate.ContextFile} {
		dir := t.TempDir()
		if err := os.Symlink("elsewhere", filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
		_, err := gate.LoadRules(dir)
		require.ErrorContains(t, err, name+" is a symlink")
	}
}

func TestRiskWords(t *testing.T) {
	for _, path := range []string{"auth/a.go", "pkg/authn.go", "OAuth2Client.java", "db/migrations/1.sql", "userPermissions.ts", "x/AUTHZ.md"} {
		require.True(t, gate.RiskPath(path), path)
	}
	for _, path := range []string{"author.go", "AUTHORS", "authority/a.go", "bill.go"} {
		require.False(t, gate.RiskPath(path), path)
	}
}

func FuzzParsePolicy(f *testing.F) {
	f.Add([]byte(`{"Level": "relaxed", "branches": ["!a", "b*"], "paths": {"match": "a\\b", "level": "thorough"},} // c`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Add([]byte(`/* "` + "\n" + `{"exclude": ["\`))
	f.Fuzz(func(t *testing.T, content []byte) {
		policy, err := gate.ParsePolicy("policy", content)
		if err != nil {
			require.NotEmpty(t, hint.Of(err))
			return
		}
		require.True(t, slices.Contains([]gate.Mode{gate.Block, gate.Advisory, gate.OnDemand}, policy.Mode))
		require.True(t, policy.LevelFor("a/b").AtLeast(gate.Relaxed))
	})
}
