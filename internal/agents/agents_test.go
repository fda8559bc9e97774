package agents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// tree returns the working tree's files and, as "", its folders.
func tree(t *testing.T, root string) gittest.Files {
	found := gittest.Files{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if path == ".git" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(filepath.Join(root, path))
		found[path] = string(data)
		return err
	}))
	return found
}

func TestInstallIsRepeatableAndUninstallExact(t *testing.T) {
	for name, mine := range map[string]gittest.Files{
		"nothing": {},
		"empty containers": {
			".claude/settings.json": `{"hooks": {"PreToolUse": []}}`, ".mcp.json": "{}\n", ".cursor/hooks.json": "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n",
		},
		"lived in": {
			".claude/settings.json": `{"model": "x", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}`,
			".mcp.json":             "{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"db\"}\r\n\t}\r\n}",
			".gemini/settings.json": "{\n  // ours\n  \"theme\": \"dark\", // really\n}\n",
			".codex/config.toml":    "model = \"x\" # mine\n[mcp_servers.db]\ncommand = \"db\"",
			"opencode.jsonc":        "{\n  \"mcp\": {\n    \"servers\": {}\n  }\n}\n",
			"AGENTS.md":             "# Rules\r\n\r\nBe brief.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			r.Write(mine)
			repo, before, options := r.Open(), tree(t, r.Dir), Options{Ceilings: true, Forward: []string{"OPENAI_API_KEY"}}
			_, err := Install(repo, Names(), options)
			require.NoError(t, err)
			assert.Equal(t, Names(), Installed(r.Dir))
			changed, err := Install(repo, Names(), options)
			require.NoError(t, err)
			assert.Empty(t, changed)
			for _, agent := range Names() {
				assert.NoError(t, Check(r.Dir, agent, options))
				assert.ErrorContains(t, Check(r.Dir, agent, Options{}), "out of date")
			}
			_, err = Uninstall(repo)
			require.NoError(t, err)
			assert.Equal(t, before, tree(t, r.Dir))
			assert.Empty(t, Installed(r.Dir))
		})
	}
}

// The samples are the first format released. They are what is written today,
// and must stay removable when that changes.
func TestStoredFormats(t *testing.T) {
	const samples = "../../testdata/formats/agents/"
	r := gittest.New(t)
	_, err := Install(r.Open(), Names(), Options{Ceilings: true})
	require.NoError(t, err)
	written := tree(t, r.Dir)
	archive, err := txtar.ParseFile(samples + "1-settings.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		assert.Equal(t, string(file.Data), written[file.Name], file.Name)
	}

	stored, err := os.ReadFile(samples + "1-memory.json")
	require.NoError(t, err)
	r.Write(gittest.Files{".git/sphinx-agents.json": string(stored)})
	m, err := recall(r.Open())
	require.NoError(t, err)
	assert.Equal(t, []sighting{{"claude s1", "app.py", "retry", 2}}, m.Breaches)

	for file, text := range map[string]string{
		".git/sphinx-agents.json": `{"version": 2}`, "GEMINI.md": strings.Replace(written["GEMINI.md"], "format 1", "format 2", 1), plugin{}.file(): pluginMark + "2)",
	} {
		r := gittest.New(t)
		r.Write(gittest.Files{file: text})
		_, err = Install(r.Open(), Names(), Options{})
		assert.ErrorContains(t, err, "format 2")
		_, err = Uninstall(r.Open())
		assert.ErrorContains(t, err, "format 2")
		after, _ := os.ReadFile(filepath.Join(r.Dir, file))
		assert.Equal(t, text, string(after))
	}
}

func TestNothingIsWrittenIfOneFileCannotBeMerged(t *testing.T) {
	for file, text := range map[string]string{
		".gemini/settings.json": "{oops", ".cursor/hooks.json": `{"hooks": []}`, ".codex/config.toml": "mcp_servers = {}\n",
		".mcp.json": `{"mcpServers": {"sphinx": {"command": "searchd"}}}`, plugin{}.file(): "// mine\n",
	} {
		r := gittest.New(t)
		r.Write(gittest.Files{file: text})
		before := tree(t, r.Dir)
		_, err := Install(r.Open(), Names(), Options{})
		assert.ErrorContains(t, err, file)
		_, err = Uninstall(r.Open())
		assert.NoError(t, err)
		assert.Equal(t, before, tree(t, r.Dir))
	}
}

func TestLinksAreFollowedOnlyInsideTheProject(t *testing.T) {
	r := gittest.New(t)
	r.Write(gittest.Files{"AGENTS.md": "Ours.\n", "../outside.md": "Private.\n"})
	if os.Symlink("AGENTS.md", filepath.Join(r.Dir, "CLAUDE.md")) != nil {
		t.Skip("no symbolic links here")
	}
	require.NoError(t, os.Symlink("../outside.md", filepath.Join(r.Dir, "GEMINI.md")))
	_, err := Install(r.Open(), []string{"claude", "codex"}, Options{})
	require.NoError(t, err)
	after := tree(t, r.Dir)
	assert.Equal(t, 1, strings.Count(after["AGENTS.md"], advice))
	assert.Equal(t, after["AGENTS.md"], after["CLAUDE.md"])
	_, err = Install(r.Open(), []string{"gemini"}, Options{})
	assert.ErrorContains(t, err, "outside this repository")
	assert.Equal(t, after, tree(t, r.Dir))
}

func TestChoose(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, ".cursor"), 0o755))
	chosen, err := Choose(root, []string{"Gemini, auto", "gemini"})
	require.NoError(t, err)
	assert.Equal(t, []string{"cursor", "gemini"}, chosen)
	_, err = Choose(root, []string{"cluade"})
	assert.ErrorContains(t, err, `"cluade"`)
}

func TestRepairsAreCountedPerFunctionAndSession(t *testing.T) {
	if !code.HasGrammars {
		t.Skip("this build has no grammars")
	}
	const deep = "def %s(a):\n    if a:\n        for b in a:\n            if b:\n                return b\n"
	debt := fmt.Sprintf(deep, "old")
	r := gittest.New(t)
	r.Commit(gittest.Files{"a/b.py": debt, ".sphinxconfig": `{"ceilings": {"nestingDepth": 2, "cognitiveComplexity": 3}, "exclude": "private.py"}`})
	over := true
	edit := func(session string) string {
		added := map[bool]string{true: fmt.Sprintf(deep, "fresh")}[over]
		r.Write(gittest.Files{"a/b.py": debt + added, "private.py": debt, "../elsewhere.py": debt})
		patch := "*** Begin Patch\n*** Update File: a/b.py\n*** Add File: private.py\n*** Add File: ../elsewhere.py\n*** Update File: gone.py\n"
		news, err := News(t.Context(), Event{Agent: "codex", Session: session, Dir: r.Dir, Command: patch})
		require.NoError(t, err)
		assert.NotContains(t, news, " old")
		return news
	}
	for range 3 {
		assert.Contains(t, edit("one"), "a/b.py:6 fresh")
	}
	assert.Contains(t, edit("one"), "Stop trying")
	assert.Empty(t, edit("one"))
	assert.Contains(t, edit("two"), "Simplify")
	over = false
	assert.Empty(t, edit("one"))
	over = true
	assert.Contains(t, edit("one"), "Simplify", "a repair starts the count again")
}

func FuzzReadEvent(f *testing.F) {
	for _, seed := range []string{"", "[]", `{"tool_input":{"command":["sh","-c","ls"]}}`, `{"command":"ls","workspace_roots":["/a"]}`, `{"tool_input":7}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if e, err := ReadEvent("claude", strings.NewReader(input)); err == nil {
			assert.NotEmpty(t, e.Dir)
			assert.Contains(t, fmt.Sprint(e.Permit("because")), "because")
		}
	})
}
