package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/urfave/cli/v3"
)

func sample() *Command {
	return Describe(&cli.Command{Usage: "do things", Commands: []*cli.Command{
		{Name: "later", Category: "B", Usage: "come second"},
		{Name: "secret", Category: "A", Hidden: true},
		{
			Name: "quiz", Category: "A", Usage: "come first", ArgsUsage: "[PATH]", Description: `It reads a\b | wip/* → 'git log'.`,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "file", Aliases: []string{"f"}, Value: "a|b", Usage: ".sphinxconfig's `NAME`"},
				&cli.BoolFlag{Name: "route", Hidden: true},
			},
		},
	}}, []string{"A", "B"})
}

func TestTextIsNeverMarkup(t *testing.T) {
	page := sample().ManPages("1.2.3")["git-quiz.1"]
	assert.Contains(t, page, `It reads a\eb | wip/* \[u2192] \(aqgit log\(aq.`)
	assert.Contains(t, page, ".B \\-\\-file, \\-f NAME\n\\&.sphinxconfig\\(aqs NAME (default: a|b)\n")

	reference := sample().Reference()
	assert.Contains(t, reference, "wip/\\* → `git log`.")
	assert.Contains(t, reference, "| `--file, -f NAME` | .sphinxconfig's NAME (default: a\\|b) |")
}

func TestWhatIsHiddenShowsNowhere(t *testing.T) {
	c := sample()
	assert.Equal(t, []string{"quiz", "later"}, c.Names())
	for _, text := range []string{c.Help(), c.Reference(), c.ManPages("")["git-sphinx.1"], c.Complete(nil), c.Complete([]string{"quiz", "-"})} {
		assert.NotRegexp(t, "secret|route", text)
	}
}

func TestManPagesGoWhereManLooksUnasked(t *testing.T) {
	home := t.TempDir()
	in := func(path string) string { return filepath.Join(home, filepath.FromSlash(path)) }
	for _, c := range []struct{ path, manPath, data, want string }{
		{want: ".local/share/man"},
		{data: in("data"), want: "data/man"},
		{data: in("data"), path: in(".local/bin"), want: ".local/share/man"},
		{manPath: "/usr/share/man" + string(filepath.ListSeparator) + in("pages"), want: "pages"},
	} {
		t.Setenv("PATH", c.path)
		t.Setenv("MANPATH", c.manPath)
		t.Setenv("XDG_DATA_HOME", c.data)
		assert.Equal(t, in(c.want), userManRoot(home))
	}
}

func TestEveryTopicThatIsNamedExists(t *testing.T) {
	named := regexp.MustCompile("git sphinx docs ([a-z]+)['`]")
	project := os.DirFS(filepath.Join("..", ".."))
	seen := 0
	require.NoError(t, fs.WalkDir(project, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, ".md") {
			return err
		}
		text, err := fs.ReadFile(project, path)
		for _, match := range named.FindAllSubmatch(text, -1) {
			_, missing := FindTopic(string(match[1]))
			assert.NoError(t, missing, path)
			seen++
		}
		return err
	}))
	assert.Positive(t, seen)
}
