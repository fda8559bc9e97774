package behaviour

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A relayBench is a handler with several endings, and a program that prints for each whether
// its error is the cause, leads to it, and shows it.
type relayBench struct {
	file, handler, program string
	command, endings       []string
}

var relayBenches = []relayBench{{
	file: "main.go", command: []string{"go", "run", "main.go"},
	handler: "func f%d() error {\n\tif err := save(); err != nil {\n\t\treturn %s\n\t}\n\treturn nil\n}\n",
	endings: []string{
		`err`, `fmt.Errorf("saving: %w", err)`, `fmt.Errorf("100%% of %d: %v", 3, err)`, `fmt.Errorf("%s", err.Error())`,
		`fmt.Errorf("%v, or %w", err, err)`, `errors.New("not saved")`, `fmt.Errorf("not saved in %d", 3)`,
	},
	program: `package main
import ("errors"; "fmt"; "strings")
var cause = errors.New("disk full")
func save() error { return cause }
func main() {
	for _, f := range []func() error{f0, f1, f2, f3, f4, f5, f6} {
		fmt.Println(f() == cause, errors.Is(f(), cause), strings.Contains(f().Error(), "disk full"))
	}
}
`,
}, {
	file: "main.py", command: []string{"python3", "main.py"},
	handler: "def f%d():\n    try:\n        save()\n    except OSError as e:\n        %s\n",
	endings: []string{`raise`, `raise e`, `raise ValueError("no")`, `raise ValueError("no") from e`, `raise ValueError("no") from None`},
	program: `import atexit, traceback
def save():
    global cause
    cause = OSError("disk full")
    raise cause
@atexit.register
def main():
    for f in f0, f1, f2, f3, f4:
        try:
            f()
        except Exception as got:
            print(got is cause, got.__cause__ is cause, "in save" in traceback.format_exc())
`,
}}

// observe returns what is true of each ending's error.
func (b relayBench) observe(t *testing.T) (truths [][]string) {
	needTools(t, b.command[0])
	source := b.program
	for i, ending := range b.endings {
		source += fmt.Sprintf(b.handler, i, ending)
	}
	out := runScript(t, map[string]string{b.file: source}, strings.Join(b.command, " "), "")
	for line := range strings.Lines(strings.ToLower(out)) {
		truths = append(truths, strings.Fields(line))
	}
	require.Len(t, truths, len(b.endings))
	return truths
}

func TestWhatAnErrorKeepsOfItsCauseAgreesWithTheRealToolchains(t *testing.T) {
	needGrammars(t)
	for _, b := range relayBenches {
		t.Run(b.file, func(t *testing.T) {
			truths := b.observe(t)
			source := func(i int) string {
				return map[string]string{"main.go": "package p\n"}[b.file] + fmt.Sprintf(b.handler, 0, b.endings[i])
			}
			for pair := range len(truths) * len(truths) {
				old, now := pair/len(truths), pair%len(truths)
				found := readChange(inputOf(t, b.file, source(old), source(now))).causes()
				if fmt.Sprint(truths[old]) == fmt.Sprint(truths[now]) {
					assert.Empty(t, found)
					continue
				}
				require.Len(t, found, 1, "%s to %s", b.endings[old], b.endings[now])
				q, _ := found[0].Make(uint64(pair))
				claims, _ := Sorted(q.Prompt)
				for i, claim := range claims {
					at := 1
					if strings.HasSuffix(claim, "itself") {
						at = 0
					} else if strings.Contains(claim, "includes") {
						at = 2
					}
					assert.Equal(t, whenLetter(truths[old][at] == "true", truths[now][at] == "true"), q.Key.Points[i], "%s to %s: %s", b.endings[old], b.endings[now], claim)
				}
			}
		})
	}
}

func TestNothingIsClaimedOfACauseThatMayBeKeptInAnotherWay(t *testing.T) {
	for _, body := range []string{
		`return fmt.Errorf("saving: %q", err)`,
		`return fmt.Errorf("saving: %[2]v %[1]d", 3, err)`,
		`return fmt.Errorf("saving: %w", explain(err))`,
		`return fmt.Errorf("saving: %w", other)`,
		`return fmt.Errorf("saving: %s", out)`,
		`return wrap(err)`,
		`return &PathError{Err: err, Hint: errors.New("check the disk")}`,
		`return &ExitError{Err: fmt.Errorf("write: %v", err)}`,
		"text := err.Error()\n\t\treturn fmt.Errorf(\"saving: %s\", text)",
		"err = explain(err)\n\t\treturn fmt.Errorf(\"saving: %v\", err)",
	} {
		const function = "package p\nfunc f() error {\n\tout, err := save()\n\tif err != nil {\n\t\t%s\n\t}\n\treturn use(out)\n}\n"
		assert.Empty(t, readChange(inputOf(t, "f.go", fmt.Sprintf(function, "return err"), fmt.Sprintf(function, body))).causes(), body)
	}
	assert.Empty(t, readChange(editOf(t, "f.go", ` package p
 func f() (err error) {
 	defer func() { err = flatten(err) }()
 	if err := save(); err != nil {
-		return err
+		return fmt.Errorf("saving: %w", err)
 	}
 	return nil
 }
`)).causes(), "a deferred closure has the last word")
	assert.Empty(t, readChange(editOf(t, "f.py", ` class Failed(Exception):
     def __init__(self, cause):
         self.__cause__ = cause
 def f():
     try:
         save()
     except OSError as e:
-        raise Failed(e)
+        raise Failed(e) from e
`)).causes(), "the class links its cause itself")
}
