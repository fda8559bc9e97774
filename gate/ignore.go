package gate

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/unicode/norm"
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

// patterns are gitignore patterns. The zero value matches nothing.
type patterns struct {
	lines   []string
	matcher gitignore.Matcher
}

func compilePatterns(lines []string) patterns {
	var parsed []gitignore.Pattern
	for _, line := range lines {
		// Go negates a class with "^" only, and git with "!" too.
		parsed = append(parsed, gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), nil))
	}
	return patterns{lines: lines, matcher: gitignore.NewMatcher(parsed)}
}

func (p patterns) match(path string) bool {
	return len(p.lines) > 0 && p.matcher.Match(strings.Split(norm.NFC.String(path), "/"), false)
}

// parseIgnoreFile returns the patterns of an ignore file, less its comments.
func parseIgnoreFile(text string) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if line = cleanPattern(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// cleanPattern mends what would make git's syntax match nothing, silently, and
// so send a private file to an examiner: indentation, a leading "./", Windows
// separators and decomposed accents.
func cleanPattern(line string) string {
	trimmed := strings.TrimFunc(line, isBlank)
	if strings.HasSuffix(trimmed, `\`) && strings.HasSuffix(line, `\ `) {
		trimmed += " "
	}
	pattern := []byte(norm.NFC.String(trimmed))
	for i := 0; i < len(pattern); i++ {
		if pattern[i] != '\\' {
			continue
		}
		if i+1 < len(pattern) && strings.IndexByte(`\ #!*?[]`, pattern[i+1]) >= 0 {
			i++ // an escape
		} else {
			pattern[i] = '/'
		}
	}
	if rest, ok := strings.CutPrefix(string(pattern), "./"); ok {
		return "/" + rest
	}
	return string(pattern)
}
