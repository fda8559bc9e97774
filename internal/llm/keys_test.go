package llm

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zalando/go-keyring"
)

func locate(t *testing.T, provider, base string) Endpoint {
	t.Helper()
	endpoint, err := Locate(provider, base)
	require.NoError(t, err)
	return endpoint
}

// testKeys uses a keyring in memory.
func testKeys(t *testing.T, env map[string]string) Keys {
	keyring.MockInit()
	return Keys{Getenv: func(name string) string { return env[name] }, Keyring: &osKeyring{}, File: filepath.Join(t.TempDir(), "new", "keys.json")}
}

func found(t *testing.T, keys Keys, e Endpoint) string {
	t.Helper()
	key, err := keys.Find(e)
	require.NoError(t, err)
	return key.secret
}

func TestAVariableComesFirstThenTheKeyringThenTheFile(t *testing.T) {
	env := map[string]string{}
	keys, e := testKeys(t, env), locate(t, "openai", "")
	_, err := keys.require(e)
	require.ErrorContains(t, err, "no API key")

	_, err = keys.Store(e, " file\n", true)
	require.NoError(t, err)
	assert.Equal(t, "file", found(t, keys, e))
	require.NoError(t, keys.Keyring.Set(e.Origin(), "ring"))
	assert.Equal(t, "ring", found(t, keys, e))
	env["OPENAI_API_KEY"] = "own"
	assert.Equal(t, "own", found(t, keys, e))
	env["SPHINX_API_KEY"] = "general"
	assert.Equal(t, "general", found(t, keys, e))

	key, _ := keys.Find(e)
	assert.NotContains(t, fmt.Sprintf("%v %+v %s", key, key, marshal(key)), "general")

	clear(env)
	places, err := keys.Clear(e)
	require.NoError(t, err)
	assert.Equal(t, []string{keyringSource, keys.File}, places)
	assert.Empty(t, found(t, keys, e))
}

func TestAKeyGoesOnlyToItsProvider(t *testing.T) {
	keys := testKeys(t, map[string]string{"OPENAI_API_KEY": "openai", "AZURE_OPENAI_API_KEY": "azure"})
	_, err := keys.Store(locate(t, "openai-compatible", "https://a.test/v1"), "stored", false)
	require.NoError(t, err)
	for _, c := range []struct{ provider, base, want string }{
		{"openai", "https://API.openai.com:443/v1", "openai"},
		{"openai", "https://api.openai.com.b.test/v1", ""},
		{"openai", "https://api.openai.co", ""},
		{"openai-compatible", "https://b.test/v1", ""},
		{"openai-compatible", "https://a.test:8443/v1", ""},
		{"openai-compatible", "https://a.test/v2", "stored"},
		{"groq", "", ""},
		{"azure", "https://team.openai.azure.com", "azure"},
		{"azure", "https://team.openai.azure.com.b.test", ""},
	} {
		assert.Equal(t, c.want, found(t, keys, locate(t, c.provider, c.base)), c)
	}
}

func TestABrokenKeyringFallsBackToAPrivateFile(t *testing.T) {
	keys, e := testKeys(t, nil), locate(t, "groq", "")
	keyring.MockInitWithError(os.ErrPermission)
	place, err := keys.Store(e, "secret", false)
	require.NoError(t, err)
	assert.Equal(t, keys.File, place)
	assert.Equal(t, "secret", found(t, keys, e))

	_, err = keys.Store(e, "two\nlines", false)
	assert.ErrorContains(t, err, "one word")
	if runtime.GOOS != "windows" {
		require.NoError(t, os.Chmod(keys.File, 0o644))
		_, err = keys.Find(e)
		assert.ErrorContains(t, err, "open to other users")
	}
}

func TestKeyFileFormats(t *testing.T) {
	sample, err := os.ReadFile("../../testdata/formats/keys-v1.json")
	require.NoError(t, err)
	keys, e := Keys{File: filepath.Join(t.TempDir(), "keys.json")}, locate(t, "openai-compatible", "https://model.test/v1")
	require.NoError(t, os.WriteFile(keys.File, sample, 0o600))
	assert.Equal(t, "not-a-real-key", found(t, keys, e))

	for content, want := range map[string]string{`{"version":2,"keys":[]}`: "version 2", `{"keys`: "damaged"} {
		require.NoError(t, os.WriteFile(keys.File, []byte(content), 0o600))
		_, err = keys.Store(e, "new", true)
		assert.ErrorContains(t, err, want)
		kept, _ := os.ReadFile(keys.File)
		assert.Equal(t, content, string(kept))
	}
}
