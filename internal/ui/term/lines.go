package term

import (
	"bytes"
	"context"
	"io"
	"strings"
)

// A lineReader reads replies, and only while one is wanted.
type lineReader struct {
	in io.Reader
	// pasted, if set, returns the input that came hard on the heels of a line.
	pasted func() []byte

	buffer []byte
	// reading is set while a read is under way, which may outlast its caller.
	reading chan chunk
}

type chunk struct {
	data []byte
	err  error
}

// longestReply bounds what is kept of a reply. It is far more than is accepted.
const longestReply = 1 << 20

// reply returns a line, along with any that were pasted with it or that a closing
// backslash joins to it.
func (r *lineReader) reply(ctx context.Context) (string, error) {
	var lines []string
	for {
		line, err := r.line(ctx)
		if err != nil {
			return "", err
		}
		if r.pasted != nil && len(r.buffer) == 0 {
			r.buffer = []byte(withLineFeeds(string(r.pasted())))
		}
		line, joined := strings.CutSuffix(line, `\`)
		if lines = append(lines, line); !joined && (r.pasted == nil || len(r.buffer) == 0) {
			// A terminal may mark pastes although it was not asked to.
			return strings.NewReplacer("\x1b[200~", "", "\x1b[201~", "").Replace(strings.Join(lines, "\n")), nil
		}
	}
}

func (r *lineReader) line(ctx context.Context) (string, error) {
	for {
		if line, rest, found := bytes.Cut(r.buffer, []byte("\n")); found || len(line) > longestReply {
			r.buffer = rest
			return trimReturn(string(line)), nil
		}
		if r.reading == nil {
			r.reading = make(chan chunk, 1)
			go func(result chan<- chunk) {
				data := make([]byte, 4096)
				n, err := r.in.Read(data)
				result <- chunk{data[:n], err}
			}(r.reading)
		}
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case c := <-r.reading:
			if r.reading, r.buffer = nil, append(r.buffer, c.data...); c.err != nil && len(r.buffer) == 0 {
				return "", c.err
			} else if c.err != nil {
				r.buffer = append(r.buffer, '\n')
			}
		}
	}
}
