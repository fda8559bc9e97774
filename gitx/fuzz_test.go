package gitx

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var someID = strings.Repeat("c", 40)

func FuzzReadUpdates(f *testing.F) {
	f.Add("HEAD " + someID + " refs/heads/main " + someID + "\n")
	f.Add(":/a\nb c " + someID + " r " + someID + "\n\nrest")
	f.Fuzz(func(t *testing.T, input string) {
		updates, err := ReadUpdates(strings.NewReader(input))
		require.False(t, err == nil && len(updates) == 0 && strings.TrimSpace(input) != "", "input was dropped silently")
		for _, u := range updates {
			require.True(t, (u.New == "" || isID(u.New)) && (u.Old == "" || isID(u.Old)))
		}
	})
}

func FuzzGitOutput(f *testing.F) {
	f.Add(":100644 000000 " + someID + " " + someID + " D\x00a\nb\x00")
	f.Add(someID + " blob 12\n")
	f.Add("sha1\nfalse\ntrue\n/r/.git\n" + strings.Repeat(separator+"\n\n", 3))
	f.Fuzz(func(t *testing.T, out string) {
		if edits, err := parseRawDiff(out); err == nil {
			require.Len(t, edits, strings.Count(out, "\x00")/2, "a record was dropped silently")
		}
		require.GreaterOrEqual(t, parseHeader(out).Size, int64(0))
		if repo, err := parseLayout(out, "/"); err == nil {
			require.NotEmpty(t, repo.CommonDir)
		}
	})
}
