//go:build linux

package main

import (
	"fmt"
	"strings"
)

// A source is a file of like functions. In its template, %[1]d is a function's
// number and %[2]s its comparison.
type source struct{ path, head, function string }

func sources() []source {
	return []source{
		{"src/jobs.py", "import time\n", `

def retry_%[1]d(job, tries, limit):
    if job is None:
        return False
    if tries %[2]s limit + %[1]d:
        drop(job)
        return False
    time.sleep(min(2 ** tries, 60))
    send(job)
    return True
`},
		{"src/cart.ts", "import { round } from \"./money\";\n", `
export function total%[1]d(count: number, price: number): number {
  let sum = count * price;
  if (count %[2]s %[1]d) {
    sum = sum * 0.9;
  }
  if (sum < 0) {
    throw new Error("a total cannot be negative");
  }
  return round(sum);
}
`},
		{"src/cache.go", "package cache\n", `
func evict%[1]d(size, limit int, pinned bool) int {
	if pinned {
		return 0
	}
	if size %[2]s limit*%[1]d {
		return size - limit
	}
	record(size)
	return 0
}
`},
	}
}

// text returns the file with some functions, of which every tenth has the
// comparison.
func (s source) text(first, functions int, comparison string) string {
	var out strings.Builder
	out.WriteString(s.head)
	for i := range functions {
		if i%10 == 0 {
			fmt.Fprintf(&out, s.function, first+i, comparison)
		} else {
			fmt.Fprintf(&out, s.function, first+i, ">")
		}
	}
	return out.String()
}

// newProject has three files of some 220 lines, in three languages.
func (l *lab) newProject(branch string) *repo {
	r := l.newRepo(branch)
	for _, s := range sources() {
		r.write(s.path, s.text(2, 20, ">"))
	}
	return r
}

// usualChange alters two functions in each file, and adds a third.
func usualChange(r *repo) {
	for _, s := range sources() {
		r.write(s.path, s.text(2, 21, ">="))
	}
}
