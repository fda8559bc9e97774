package behaviour

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASelectIsAskedByWhichCaseIsReady(t *testing.T) {
	sortsAs(t, []sorted{{"a wait can be cancelled", "f.go", `
 package p

 func next(ctx context.Context, jobs chan Job) {
 	select {
+	case <-ctx.Done():
+		return
 	case job := <-jobs:
 		run(job)
 	}
 }
`, "when it blocks", map[string]string{bothTimes: `no ready case`, onlyBefore: `^<-ctx`, neitherTime: `^<-jobs`}}, {"a closed channel ends a worker", "f.go", `
 package p

 func (w *W) run() {
 	for {
 		select {
-		case j := <-w.jobs:
+		case j, ok := <-w.jobs:
+			if !ok {
+				return
+			}
 			w.do(j)
 		case <-w.quit:
 			return
 		}
 	}
 }
`, "when `w.do(j)` runs", map[string]string{bothTimes: `ok = true`, onlyBefore: `ok = false`, neitherTime: `quit|no ready case`}}})
}

func TestASleepThatCanBeCancelledCutsRetriesShort(t *testing.T) {
	sortsAs(t, []sorted{{"three tries", "f.go", `
 package p

 func retry(ctx context.Context, d time.Duration) error {
 	for i := 0; i < 3; i++ {
 		if err := try(); err == nil {
 			return nil
 		}
-		time.Sleep(d)
+		select {
+		case <-ctx.Done():
+			return ctx.Err()
+		case <-time.After(d):
+		}
 	}
 	return ErrGaveUp
 }
`, "when `return ErrGaveUp` runs", map[string]string{bothTimes: `error every time; <-time.After`, onlyBefore: `error every time; <-ctx.Done`}}})
}

func TestNoChangeIsClaimedOfASelectThatMayDoWhatWasDone(t *testing.T) {
	around := func(edit string) string {
		return "\n package p\n\n func (w *W) step(ctx context.Context) error {\n" + edit + " \tw.work()\n \tw.count()\n \treturn nil\n }\n"
	}
	const polled = "+\tselect {\n+\tcase <-ctx.Done():\n+\t\treturn ErrStopped\n+\tdefault:\n+\t}\n"
	neverSays(t, []forbidden{
		{"it was a test of the context", "f.go", around("-\tif ctx.Err() != nil {\n-\t\treturn ErrStopped\n-\t}\n" + polled), "only before"},
		{"it was a test of a flag", "f.go", around("-\tif w.stopped {\n-\t\treturn ErrStopped\n-\t}\n" + polled), "only before"},
		{"it was in a helper", "f.go", around("-\tif err := w.check(ctx); err != nil {\n-\t\treturn err\n-\t}\n" + polled), "only before"},
		{"its channel had another name", "f.go", around(" \tselect {\n-\tcase <-w.done:\n+\tcase <-ctx.Done():\n \t\treturn ErrStopped\n \tcase <-w.tick:\n \t}\n"), "only before"},
		{"the code closes the channel", "f.go", around(" \tclose(w.done)\n \tselect {\n \tcase <-w.done:\n+\tcase <-ctx.Done():\n+\t\treturn ErrStopped\n \t}\n"), "ready case"},
		{"a ticker would have let it go on", "f.go", around(" \tselect {\n \tcase <-w.ticker.C:\n+\tcase <-ctx.Done():\n \t}\n"), "(?s)ctx.Done.*when `"},
	})
}

func TestNoCaseIsSaidToBeReadyAgainstWhatTheFunctionKnows(t *testing.T) {
	neverSays(t, []forbidden{
		{"a timer fires once", "f.go", `
 package p
 func (s *S) f(ctx context.Context) {
 	deadline := time.After(time.Minute)
-	for i := 0; i < 2; i++ {
+	for i := 0; i < 3; i++ {
 		select {
 		case <-deadline:
 			s.warn()
 		case <-s.done:
 			return
 		}
 	}
 }
`, `how many times`},
		{"the context is tested", "f.go", `
 package p
 func (s *S) f(ctx context.Context) error {
 	for {
-		if ctx.Err() != nil {
-			return ctx.Err()
-		}
 		select {
 		case <-ctx.Done():
 			return ctx.Err()
 		default:
 		}
 		s.work()
 	}
 }
`, `ready case`},
		{"the channel is measured", "f.go", `
 package p
 func (s *S) f() {
-	if len(s.ch) > 0 {
-		<-s.ch
-	}
+	select {
+	case <-s.ch:
+	default:
+	}
 	s.next()
 }
`, `ready case`},
		{"a closed channel gives a zero", "f.go", `
 package p
 func (s *S) f() {
 	select {
 	case n, ok := <-s.a:
-		if ok && n > 0 {
+		if n > 0 {
 			s.x(n)
 		}
 	case <-s.b:
 		return
 	}
 }
`, `n = [1-9]\d*; ok = false`},
		{"a new buffer has room", "f.go", `
 package p
 func f(v int) chan int {
 	ch := make(chan int, 1)
-	ch <- v
+	select {
+	case ch <- v:
+	default:
+	}
 	return ch
 }
`, `ready case`},
		{"the channel may be nil", "f.go", `
 package p
 func (s *S) f(v int) {
+	if s.ch == nil {
+		return
+	}
 	select {
 	case s.ch <- v:
 		s.sent()
 	default:
 	}
 }
`, `ready case`},
		{"the context is cancelled", "f.go", `
 package p
 func (s *S) f(ctx context.Context) error {
 	ctx, cancel := context.WithCancel(ctx)
+	cancel()
 	select {
 	case <-ctx.Done():
 		return s.stop()
+	default:
 	}
 	return nil
 }
`, `ready case`},
		{"a sleep waits too", "f.go", `
 package p
 func f(d time.Duration) error {
-	time.Sleep(d)
+	select {
+	case <-time.After(d):
+	}
 	return work()
 }
`, `blocks`},
	})
}

// selectBench calls a function with some channels ready, and prints what it did before it returned or blocked.
const selectBench = `package main

import (
	"fmt"
	"runtime"
	"strings"
)

var did []string

func mark(n int) { did = append(did, fmt.Sprintf("mark(%d)", n)) }

func observe(f func(a, b, c chan int), ready string) {
	var channels [3]chan int
	for i, name := range []string{"a", "b", "c"} {
		if channels[i] = make(chan int); strings.Contains(ready, name) && name == "c" {
			channels[i] = make(chan int, 9)
		} else if strings.Contains(ready, name) {
			close(channels[i])
		}
	}
	did = nil
	end := "blocks"
	go func() { f(channels[0], channels[1], channels[2]); end = "returns" }()
	for range 100 {
		runtime.Gosched()
	}
	fmt.Println(did, end)
}
`

// selectingSources returns a file before and after one random edit to its selects.
func selectingSources(rng *rand.Rand) (sources [2]string) {
	marks := 0
	mark := func() string { marks++; return fmt.Sprintf("mark(%d)\n", marks) }
	arms := func() (all []string) {
		for _, head := range shuffled(rng, []string{"case <-a:", "case _, _ = <-b:", "case c <- 1:", "default:"})[:2+rng.IntN(3)] {
			all = append(all, head+"\n"+[]string{"", mark(), mark() + "return\n", "break\n" + mark()}[rng.IntN(4)])
		}
		return all
	}
	written := func(arms []string) string { return "select {\n" + strings.Join(arms, "") + "}\n" }
	edited, above, below := arms(), []string{mark(), written(arms())}[rng.IntN(2)], mark()
	other := []string{written(edited[1:]), "", "<-a\n", "c <- 1\n"}[rng.IntN(4)]
	for i, middle := range shuffled(rng, []string{written(edited), other}) {
		sources[i] = "package p\nfunc f(a, b, c chan int) {\n" + above + middle + below + "}\n"
	}
	return sources
}

func TestWhatASelectDoesAgreesWithGo(t *testing.T) {
	needGrammars(t)
	needTools(t, "go")
	rng, asked := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile("for when (?:`(mark\\(\\d+\\))` runs|it (blocks))")
	var calls strings.Builder
	type claim struct {
		event, question string
		holds           bool
	}
	var claims []claim
	for i := range 200 {
		sources := selectingSources(rng)
		for _, found := range Candidates(inputOf(t, "f.go", sources[0], sources[1])) {
			q, _ := found.Make(uint64(i))
			event := asked.FindStringSubmatch(q.Prompt)
			if event == nil {
				continue
			}
			var cited [2]string
			for _, c := range q.Cites {
				cited[count(!c.Old)] = strings.Join(strings.Split(sources[count(!c.Old)], "\n")[c.Start-1:c.End], "\n")
			}
			// A channel that no select has is taken to be ready, as a call is to succeed.
			others := slices.DeleteFunc([]string{"<-a", "<-b", "c <-"}, func(way string) bool {
				return regexp.MustCompile("case .*" + way).MatchString(cited[0] + cited[1])
			})
			cases, _ := Sorted(q.Prompt)
			for j, text := range cases {
				ready, _, _ := strings.Cut(strings.TrimSuffix(text, "select has no ready case"), " is the only")
				for side, alone := range []string{onlyBefore, onlyNow} {
					fmt.Fprintf(&calls, "observe(func(a, b, c chan int) {\n%s\n}, %q)\n", cited[side], ready+strings.Join(others, ""))
					claims = append(claims, claim{event[1] + event[2], cited[side] + "\n" + text, q.Key.Points[j] == bothTimes || q.Key.Points[j] == alone})
				}
			}
		}
	}
	require.Greater(t, len(claims), 400)
	program := selectBench + "func main() {\nruntime.GOMAXPROCS(1)\n" + calls.String() + "}\n"
	t.Log(len(claims), "claims")
	seen := strings.Split(strings.TrimSpace(runScript(t, map[string]string{"main.go": program}, "go run main.go", "")), "\n")
	require.Len(t, seen, len(claims))
	for i, c := range claims {
		assert.Equal(t, strings.Contains(seen[i], c.event), c.holds, "%s in %s", c.event, c.question)
	}
}
