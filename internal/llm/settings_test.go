package llm

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

func TestATierMayHaveItsOwnModel(t *testing.T) {
	s := &settings.Settings{Git: gitx.Config{"sphinx.model": {"general"}, "sphinx.large.model": {"strong"}}}
	model := func(tier string) string {
		config, err := Configure(s, tier)
		require.NoError(t, err)
		return config.Model
	}
	t.Setenv("SPHINX_MODEL", "")
	t.Setenv("SPHINX_LARGE_MODEL", "")
	assert.Equal(t, []string{"general", "general", "strong"}, []string{model(""), model("small"), model("large")})
	t.Setenv("SPHINX_MODEL", "for-now")
	assert.Equal(t, "for-now", model("large"))
	t.Setenv("SPHINX_LARGE_MODEL", "strong-for-now")
	assert.Equal(t, "strong-for-now", model("large"))
}

func TestDescribe(t *testing.T) {
	t.Setenv("SPHINX_API_KEY", testKey)
	s := &settings.Settings{}
	s.Override("provider", "openai-compatible")
	s.Override("model", "m")
	for base, leaves := range map[string]bool{"https://model.test/v1": true, "http://127.0.0.1:9/v1": false} {
		s.Override("baseUrl", base)
		d, err := Describe(s)
		require.NoError(t, err)
		assert.Equal(t, Description{"openai-compatible", "m", base + "/chat/completions", "SPHINX_API_KEY", leaves, d.Sends}, d)
	}
	s.Override("caBundle", t.TempDir())
	_, err := Describe(s)
	assert.ErrorContains(t, err, "sphinx.caBundle")
}
