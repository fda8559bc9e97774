package exempt

import (
	"path"
	"strings"
)

const lockfiles = `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock
	go.sum go.work.sum Gopkg.lock Cargo.lock poetry.lock uv.lock pdm.lock Pipfile.lock pylock.toml pixi.lock
	conda-lock.yml Gemfile.lock composer.lock mix.lock rebar.lock pubspec.lock Podfile.lock Package.resolved
	Cartfile.resolved packages.lock.json paket.lock gradle.lockfile flake.lock .terraform.lock.hcl Chart.lock
	MODULE.bazel.lock stack.yaml.lock renv.lock conan.lock`

func isLockfile(name string) bool { return oneOf(path.Base(name), lockfiles) }

// notices are the documents that projects keep with .txt or no extension.
const notices = `readme license licence unlicense copying copyright notice patents authors contributors
	contributing changelog changes history news credits thanks todo`

func isProse(name string) bool {
	lower := strings.ToLower(name)
	switch path.Ext(lower) {
	case ".md", ".markdown", ".rst", ".adoc", ".asciidoc":
		return name == ".sphinxcontext.md" || !isReadByAProgram(lower)
	case ".txt":
		return !isReadByAProgram(lower) && (isNoticeName(strings.TrimSuffix(path.Base(lower), ".txt")) || isManualPage(lower))
	}
	return false
}

// isManualPage accepts a .txt file among the documentation, unless it is one of
// those that build or serve it.
func isManualPage(lower string) bool {
	top, _, _ := strings.Cut(lower, "/")
	return oneOf(top, "doc docs documentation") &&
		!hasAny(lower, "req", "constraints", "deps", "cmake", "robots", "redirect", "runtime", "packages", "list", "llms", "security")
}

// isReadByAProgram recognises Markdown that instructs a coding agent or a
// model, or that a program fills in. It is behaviour, written as prose.
func isReadByAProgram(lower string) bool {
	base := path.Base(lower)
	stem, _, _ := strings.Cut(base, ".")
	if oneOf(stem, "agents agent claude gemini qwen codex crush warp skill conventions") ||
		hasAny(base, "prompt", "instructions", ".agent.", ".chatmode.", ".tmpl", ".tpl", "rules.md") || stem == "" {
		return true
	}
	for folder := range strings.SplitSeq(path.Dir(lower), "/") {
		hidden := len(folder) > 1 && folder[0] == '.' && !oneOf(folder, ".github .gitlab .changeset")
		if hidden || oneOf(folder, "prompt prompts skills agents instructions chatmodes templates") {
			return true
		}
	}
	return hasAny(lower, ".github/workflows/", ".gitlab/duo/") || strings.HasPrefix(lower, "commands/")
}

// isNotice accepts README and LICENSE-MIT. A script could have such a name
// too, so the content has the last word.
func isNotice(name string) bool {
	base := path.Base(name)
	return (path.Ext(base) == "" || base == strings.ToUpper(base) && oneOf(path.Ext(base), ".0 .MIT .BSD .LESSER .APACHE")) &&
		base[0] < 'a' && isNoticeName(strings.ToLower(strings.TrimSuffix(base, path.Ext(base))))
}

func isNoticeName(stem string) bool {
	first, _, qualified := strings.Cut(stem, "-")
	return oneOf(stem, notices) || qualified && oneOf(first, "license licence copying readme")
}

func judgeNotice(e edit) string {
	if strings.HasPrefix(e.before, "#!") || strings.HasPrefix(e.after, "#!") {
		return ""
	}
	return prose
}
