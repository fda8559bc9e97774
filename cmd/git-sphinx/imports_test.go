package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Go sets up every imported package before main, so each run of the hook would
// pay for these, used or not.
var slowToStart = []string{
	"github.com/betterleaks/betterleaks/detect",
	"github.com/betterleaks/betterleaks/report",
	"github.com/betterleaks/betterleaks/sources",
	"github.com/Masterminds/semver",
	"github.com/alecthomas/chroma/v2/lexers",
	"github.com/alecthomas/chroma/v2/styles",
	"github.com/go-sprout/sprout",
	"github.com/google/go-github",
	"github.com/h2non/filetype",
	"github.com/mholt/archives",
}

func TestNothingThatIsSlowToStartIsImported(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", ".")
	var complaints strings.Builder
	list.Stderr = &complaints
	out, err := list.Output()
	require.NoError(t, err, complaints.String())
	imported := strings.Fields(string(out))
	require.Contains(t, imported, "github.com/git-sphinx/git-sphinx/internal/secrets")
	for _, path := range imported {
		for _, slow := range slowToStart {
			assert.False(t, strings.HasPrefix(path+"/", slow+"/"), "%s is imported", path)
		}
	}
}
