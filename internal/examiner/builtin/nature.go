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
		either(evidence, f.New.Mode == executable, "it is an executable file afterwards", "it is not an executable file afterwards"),
		either(evidence, f.Old.Mode == executable, "it was an executable file before", "it was not an executable file before"),
	}
	if f.Status() != "modified" {
		return claims
	}
	content := either(evidence, f.Old.Blob != f.New.Blob, "its content changes", "its content stays the same")
	if f.Old.IsSubmodule() && f.New.IsSubmodule() {
		content = either(evidence, true, "it now points at another commit", "it still points at the same commit")
	}
	claims = append([]claim{content}, claims...)
	if f.Old.Blob == f.New.Blob {
		claims[0], claims[3] = claims[3], claims[0]
	}
	if was, now := strings.Contains(e.before, "\r\n"), strings.Contains(e.after, "\r\n"); was != now {
		claims = append([]claim{either(evidence, now, "it gains CRLF line endings", "it loses its CRLF line endings")}, claims...)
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
		either(evidence, f.Deleted > 0, "it loses or alters a line that it had", "no line that it had is lost or altered"),
		either(evidence, f.Added > f.Deleted, "it ends up with more lines", "it ends up with no more lines than it had"),
	}
}

func statusClaim(evidence, status string) claim {
	holds := slices.Index([]string{"added", "deleted", "modified"}, status)
	return oneFrom(evidence, holds, "it is new", "it is deleted", "it was there before, and stays")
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
