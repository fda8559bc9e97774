package cli

import (
	"errors"
	"regexp"
)

// rewordings turn the flag parser's messages into the manual's terms.
var rewordings = []struct{ pattern, plain string }{
	{`^(invalid value ".*" for flag|flag provided but not defined:) -(\w[\w-])`, "$1 --$2"},
	{`strconv\.ParseInt: .*: invalid syntax$`, "it must be a whole number"},
	{`strconv\.ParseInt: .*: value out of range$`, "it has too many digits"},
	{`: parse error$`, ": it needs no value"},
}

func plainFlagError(err error) error {
	message := err.Error()
	for _, r := range rewordings {
		message = regexp.MustCompile(r.pattern).ReplaceAllString(message, r.plain)
	}
	return errors.New(message)
}
