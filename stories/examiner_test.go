package stories

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
)

// Answers that the scripted examiner accepts and rejects.
const (
	rightAnswer = "It is sent twice, since the acknowledgement comes last."
	wrongAnswer = "Nothing happens, as the job is already done."
)

// scriptedExaminer speaks the command protocol, and adds each request to the
// file that EXAMINER_LOG names.
func scriptedExaminer() {
	input, _ := io.ReadAll(os.Stdin)
	if log, err := os.OpenFile(os.Getenv("EXAMINER_LOG"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = log.Write(input)
		_ = log.Close()
	}
	var request struct {
		Op, Answer, Dispute string
		Count               int
		Files               []struct{ Path string }
	}
	if err := json.Unmarshal(input, &request); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
	type object = map[string]any
	reply := object{"verdict": "incorrect", "feedback": "Look at which step the handler takes last of all."}
	switch {
	case request.Op == "write":
		var questions []object
		for range request.Count {
			questions = append(questions, object{
				"prompt": "Case " + rand.Text()[:6] + ": the worker dies half-way. What happens to the job?",
				"key":    "SECRET-KEY it is sent again", "path": request.Files[0].Path,
			})
		}
		reply = object{"questions": questions}
	case strings.Contains(request.Dispute, "unfair"):
		reply["badQuestion"] = true
	case strings.Contains(request.Answer, "acknowledgement"):
		reply = object{"verdict": "correct", "feedback": "Yes."}
	case strings.Contains(request.Answer, "perhaps"):
		reply = object{"verdict": "ambiguous", "feedback": "Say which."}
	}
	_ = json.NewEncoder(os.Stdout).Encode(reply)
}
