package gate

import (
	"slices"
	"strings"
	"sync"
)

// The files at the root of the working tree that set the rules.
const (
	PolicyFile  = ".sphinxconfig"
	IgnoreFile  = ".sphinxignore"
	ContextFile = ".sphinxcontext.md"
	SignersFile = ".sphinxsigners"

	fallbackPolicyFile = ".sphinx.json"
)

// ruleFiles could switch the gate off, so their edits are never left out as
// ignored or exempt.
var ruleFiles = []string{PolicyFile, fallbackPolicyFile, IgnoreFile, SignersFile}

func isRuleFile(path string) bool {
	return slices.ContainsFunc(ruleFiles, func(name string) bool { return strings.EqualFold(name, path) })
}

// secretFiles are always ignored, in any letter case.
var secretFiles = sync.OnceValue(func() patterns {
	return compilePatterns([]string{
		".env", ".env.*",
		"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "ssh_host_*_key",
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", "**/.aws/credentials",
		"*credentials*.json", "service?account*.json", "secrets.json", "secrets.yml", "secrets.yaml", ".secrets/",
	})
})

// Ignores reports whether a path is never read, and never named to an examiner.
func (r *Rules) Ignores(path string) bool {
	if isRuleFile(path) {
		return false
	}
	return secretFiles().match(strings.ToLower(path)) || r.excluded.match(path) || r.ignored.match(path)
}
