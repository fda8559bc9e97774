// Package hint attaches to an error what the person should type next, and
// marks the errors that are refusals rather than failures.
package hint

import (
	"errors"
	"fmt"
)

// An Error is an error with advice.
type Error struct {
	Err error
	// Advice says what to type next. It may have several lines.
	Advice string
	// Refusal is set if the tool worked and its answer is no: exit code 2.
	Refusal bool
}

func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the error that the advice is about.
func (e *Error) Unwrap() error { return e.Err }

// New returns a failure with advice.
func New(message, advice string) error {
	return &Error{Err: errors.New(message), Advice: advice}
}

// Wrap adds advice to err. It returns nil if err is nil.
func Wrap(err error, advice string) error {
	if err == nil {
		return nil
	}
	return &Error{Err: err, Advice: advice}
}

// Errorf returns a failure with advice and a formatted message, which may wrap
// another error with %w.
func Errorf(advice, format string, args ...any) error {
	return &Error{Err: fmt.Errorf(format, args...), Advice: advice}
}

// Refuse marks err as a refusal.
func Refuse(err error, advice string) error {
	return &Error{Err: err, Advice: advice, Refusal: true}
}

// Of returns the innermost advice in err's chain, which is the most specific.
func Of(err error) string {
	advice := ""
	for e := (*Error)(nil); errors.As(err, &e); err = e.Err {
		if e.Advice != "" {
			advice = e.Advice
		}
	}
	return advice
}

// IsRefusal reports whether err's chain holds a refusal.
func IsRefusal(err error) bool {
	for e := (*Error)(nil); errors.As(err, &e); err = e.Err {
		if e.Refusal {
			return true
		}
	}
	return false
}
