package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

const maxAttempts = 3

// A statusError is a reply that was not a success.
type statusError struct {
	status int
	header http.Header
	body   []byte
}

func (e *statusError) Error() string {
	text := oneLine(fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status)), 80)
	if to, err := url.Parse(e.header.Get("Location")); err == nil && e.status/100 == 3 {
		return fmt.Sprintf("%s: the redirect to %q was not followed", text, oneLine(cmp.Or(to.Host, "another path"), 100))
	}
	if message := oneLine(cmp.Or(errorIn(e.body), string(e.body)), 300); message != "" {
		return text + ": " + message
	}
	return text
}

// mentions reports whether the body holds any of these lower-case words.
func (e *statusError) mentions(words ...string) bool {
	body := bytes.ToLower(e.body)
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(body, []byte(word)) })
}

func (e *statusError) outOfCredit() bool {
	return e.mentions("insufficient_quota", "enforced_spend_limit_reached") ||
		e.status == http.StatusPaymentRequired && e.header.Get("Retry-After") == ""
}

func (e *statusError) temporary() bool {
	if should, err := strconv.ParseBool(e.header.Get("X-Should-Retry")); err == nil {
		return should
	}
	return !e.outOfCredit() && (e.status >= 500 || slices.Contains([]int{402, 408, 409, 429}, e.status))
}

// retryAfter is the wait that the server asked for, or 0.
func (e *statusError) retryAfter() time.Duration {
	const day = 24 * 60 * 60
	seconds := func(n float64) time.Duration { return time.Duration(min(n, day) * float64(time.Second)) }
	if ms, err := strconv.ParseFloat(e.header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return seconds(ms / 1000)
	}
	if s, err := strconv.ParseFloat(e.header.Get("Retry-After"), 64); err == nil && s > 0 {
		return seconds(s)
	}
	if date, err := http.ParseTime(e.header.Get("Retry-After")); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// pause waits before the next attempt. It returns the failure instead if
// another attempt is pointless or would come too late.
func (c *Client) pause(ctx context.Context, attempt int, failure error) error {
	wait := c.backoff << (attempt - 1)
	wait -= rand.N(wait/4 + 1)
	var status *statusError
	var asked time.Duration
	switch {
	case attempt >= maxAttempts:
		return fmt.Errorf("%w (tried %d times)", failure, attempt)
	case errors.As(failure, &status) && status.temporary():
		asked = status.retryAfter()
		wait = max(wait, asked)
	case !errors.Is(failure, errDropped):
		return failure
	}
	if deadline, _ := ctx.Deadline(); time.Until(deadline) < wait {
		if asked > 0 {
			return fmt.Errorf("%w (it asks for a wait of %s, which sphinx.timeout does not allow)", failure, asked.Round(time.Second))
		}
		return failure
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return failure
	}
}

// explain adds what to type to the last failure of a request.
func (c *Client) explain(err error, key Key) error {
	var unsent *connectError
	if errors.As(err, &unsent) {
		return hint.Wrap(err, unsent.advice)
	}
	var status *statusError
	if !errors.As(err, &status) {
		return advise(err)
	}
	switch code := status.status; {
	case code/100 == 3:
		return hint.Wrap(err, "if you trust the new address, set sphinx.baseUrl to it")
	case (code == 401 || code == 403) && key.secret == "":
		return hint.Wrap(err, "no key was sent to "+c.Origin()+"; run 'git sphinx auth set', or set SPHINX_API_KEY")
	case code == 401 || code == 403:
		return hint.Wrap(err, "the key came from "+key.Source+"; replace it there, or see 'git sphinx auth'")
	case status.outOfCredit():
		return hint.Wrap(err, "add credit to the account, or choose another sphinx.provider")
	case code == 413 || status.mentions("context length", "context size", "context window", "context_length", "too long"):
		return hint.Wrap(err, "send less with 'git config sphinx.maxEvidence 8000', or give the model a larger context")
	case status.temporary():
		return hint.Wrap(err, "try again in a moment")
	}
	return hint.Wrap(err, "check sphinx.model and sphinx.baseUrl; 'git sphinx prompt' shows the request")
}
