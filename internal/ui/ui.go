// Package ui holds what the front ends share. A front end shows checks to a
// person and passes on what they do; it holds no rules.
package ui

import (
	"errors"

	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// A Check is a quiz with the code that it is about.
type Check struct {
	Session *quiz.Session
	Change  *evidence.Change
}

// ErrPaused means that the person left a check for later, or chose not to go on
// after a pass. Nothing is lost.
var ErrPaused = errors.New("the check was left for later")
