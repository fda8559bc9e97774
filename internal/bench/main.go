//go:build linux

// Command bench times real pushes and commits beside other hooks, and prints the
// tables of docs/performance.md. .ci/optional/bench installs those hooks and
// runs it.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	rounds := flag.Int("rounds", 41, "how often each small case runs; the large ones run a tenth as often")
	bin := flag.String("bin", "", "the `folder` of a git-sphinx that is built already")
	only := flag.String("only", "", "print one `table`: hooks, scale or large")
	keep := flag.Bool("keep", false, "keep the repositories, for profiling")
	flag.Parse()
	if *rounds < 1 || !slices.Contains([]string{"", "hooks", "scale", "large"}, *only) {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*bin, *only, *rounds, *keep); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(bin, only string, rounds int, keep bool) (err error) {
	dir, err := os.MkdirTemp("", "sphinx-bench-")
	if err != nil {
		return err
	}
	defer func() {
		if keep {
			progress("kept " + dir)
		} else {
			_ = os.RemoveAll(dir)
		}
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
	}()
	if bin == "" {
		progress("building")
		bin = filepath.Join(dir, "bin")
		build := exec.Command("go", "build", "-o", bin+"/", "./cmd/...")
		build.Stderr = os.Stderr
		must(build.Run())
	}
	l := newLab(dir, bin)
	fmt.Println(l.describe(rounds))
	if only == "" || only == "hooks" {
		fmt.Println(l.hooksTable(rounds))
	}
	if only == "" || only == "scale" {
		fmt.Println(l.scaleTable(rounds))
	}
	if only == "" || only == "large" {
		fmt.Println(l.largeTable(rounds/10 + 1))
	}
	return nil
}

// must ends the run: a case that goes wrong has no figure.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func progress(what string) { fmt.Fprintln(os.Stderr, time.Now().Format(time.TimeOnly), what) }

// A trial is one case, and how it did.
type trial struct {
	// run returns the time that counts and, if it is known, the peak of memory.
	// It leaves the repository ready for the next run.
	run   func() (time.Duration, int64)
	times []time.Duration
	peak  int64
}

// interleave runs every trial once a round, in a new order each time, so that a
// slow spell of the machine falls on them all. A first round warms the caches.
func interleave(rounds int, trials ...*trial) {
	progress(fmt.Sprintf("timing %d cases, %d times each", len(trials), rounds))
	order := rand.New(rand.NewPCG(1, 1))
	for round := range rounds + 1 {
		for _, i := range order.Perm(len(trials)) {
			t := trials[i]
			if took, peak := t.run(); round > 0 {
				t.times, t.peak = append(t.times, took), max(t.peak, peak)
			}
		}
	}
}

// quantile returns a time in milliseconds.
func (t *trial) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(t.times))[int(q*float64(len(t.times)-1))].Seconds() * 1000
}

func (t *trial) median() float64 { return t.quantile(0.5) }

// adds returns how much longer than another the trial takes.
func (t *trial) adds(bare *trial) float64 { return t.median() - bare.median() }

func (t *trial) String() string {
	return fmt.Sprintf("%.1f (%.1f–%.1f)", t.median(), t.quantile(0.25), t.quantile(0.75))
}

// A table is Markdown.
type table struct{ strings.Builder }

func newTable(head ...string) *table {
	t := &table{}
	t.row(head...)
	t.WriteString(strings.Repeat("|---", len(head)) + "|\n")
	return t
}

func (t *table) row(cells ...string) { t.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
}
