package builtin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// natureTopic asks what kind of change an edit is. Every edit has it, whether
// or not there is a line to read.
func natureTopic(e *edit) topic {
	return topic{id: topicID(kindNature, e.path, ""), write: func(rng *rand.Rand, variant int) (quiz.Question, bool) {
		claims := e.natureClaims()
		claims = append(claims[:1], shuffled(rng, claims[1:])...)
		q, ok := selectAll(rng, fmt.Sprintf(naturePrompts[variant%len(naturePrompts)], e.path), claims[:minClaims])
		q.Basis = quiz.Reading
		return q, ok
	}}
}

var naturePrompts = []string{
	"What kind of change is this to `%s`? Select all that apply.",
	"Select every true statement about the change to `%s`.",
	"What becomes of `%s`? Select all that apply.",
	"Some of these misstate the change to `%s`. Select those that do not.",
	"Which of these hold for `%s` in this change? Select all that do.",
}

// natureClaims returns at least four claims. The first says what the edit does.
func (e *edit) natureClaims() []claim {
	f := e.file
	evidence := strings.TrimSuffix(fmt.Sprintf("%s is %s; %s", e.path, f.Status(), f.Note()), "; ")
	latest, is := f.New, "is"
	if !latest.Exists() {
		latest, is = f.Old, "was"
	}
	claims := []claim{
		statusClaim(evidence, f.Status()),
		e.sortClaim(evidence, latest, is),
		either(evidence, f.New.Mode == executable, "the file is executable afterwards", "the file is not executable afterwards"),
		either(evidence, f.Old.Mode == executable, "the file was executable before", "the file was not executable before"),
	}
	if f.Status() != "modified" {
		return claims
	}
	content := either(evidence, f.Old.Blob != f.New.Blob, "the file's content changes", "the file's content stays the same")
	if f.Old.IsSubmodule() && f.New.IsSubmodule() {
		content = either(evidence, true, "it now points at another commit", "it still points at the same commit")
	}
	// A claim about content tells that the file stays, so it takes that one's place.
	claims[0] = content
	if f.Old.Blob == f.New.Blob {
		claims[0], claims[2] = claims[2], claims[0]
	}
	if was, now := strings.Contains(e.before, "\r\n"), strings.Contains(e.after, "\r\n"); was != now {
		claims = append([]claim{either(evidence, now, "the file gains CRLF line endings", "the file loses its CRLF line endings")}, claims...)
	}
	return claims
}

// outlineClaims fill up a question about a text with too few lines. There are
// three, since such a question has one line at least.
func (e *edit) outlineClaims() []claim {
	f := e.file
	evidence := fmt.Sprintf("%s is %s, with +%d -%d lines", e.path, f.Status(), f.Added, f.Deleted)
	return []claim{
		statusClaim(evidence, f.Status()),
		either(evidence, f.Deleted > 0, "the change removes or rewrites a line", "the change removes or rewrites no line"),
		either(evidence, f.Added > f.Deleted, "the file gains lines overall", "the file gains no lines overall"),
	}
}

func statusClaim(evidence, status string) claim {
	holds := slices.Index([]string{"added", "deleted", "modified"}, status)
	return oneFrom(evidence, holds, "the change creates the file", "the change deletes the file", "the change edits an existing file")
}

const executable = "100755"

// sortClaim says what sort of thing the path is. Git calls an edit binary or too
// large if either side is, so those are claims about the edit.
func (e *edit) sortClaim(evidence string, side gitx.Side, is string) claim {
	switch {
	case side.IsSubmodule() || side.IsSymlink():
		return either(evidence, side.IsSubmodule(), "it "+is+" a submodule", "it "+is+" a symbolic link")
	case e.file.TooLarge:
		return either(evidence, true, "the edit involves a file of over 8 MiB", "the edit involves no file of over 8 MiB")
	}
	return either(evidence, e.file.Binary, "the edit involves binary content", "the edit involves no binary content")
}
