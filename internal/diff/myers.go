package diff

// mark returns which lines of a are deleted and which of b are added.
func mark(a, b []string) (deleted, added []bool) {
	deleted, added = make([]bool, len(a)), make([]bool, len(b))
	start := 0
	for start < len(a) && start < len(b) && a[start] == b[start] {
		start++
	}
	for len(a) > start && len(b) > start && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}

	// Lines become numbers, and a line that only one text has is settled at
	// once, which leaves the search little to do in a rewritten file.
	ids := make(map[string]int32, len(a)-start)
	for _, line := range a[start:] {
		if _, seen := ids[line]; !seen {
			ids[line] = int32(len(ids))
		}
	}
	s := search{a: sequence{marks: deleted}, b: sequence{marks: added}}
	shared := make([]bool, len(ids))
	for j := start; j < len(b); j++ {
		id, ok := ids[b[j]]
		s.b.add(j, id, ok)
		if ok {
			shared[id] = true
		}
	}
	for i := start; i < len(a); i++ {
		id := ids[a[i]]
		s.a.add(i, id, shared[id])
	}

	size := len(s.a.ids) + len(s.b.ids)
	s.patience = min(max(workLimit/(size+1), leastPatience), size+1)
	s.forward, s.backward = make([]int, 2*s.patience+3), make([]int, 2*s.patience+3)
	s.compare(0, len(s.a.ids), 0, len(s.b.ids))
	return deleted, added
}

// The search settles for a good split after workLimit/lines edits, so that its
// time is about constant for any pair of texts.
const (
	workLimit     = 1 << 26
	leastPatience = 32
)

// A sequence is the lines of one text that the other text has too.
type sequence struct {
	ids   []int32
	lines []int32 // where each is in the text
	marks []bool  // by line of the text
}

func (q *sequence) add(line int, id int32, shared bool) {
	if shared {
		q.ids, q.lines = append(q.ids, id), append(q.lines, int32(line))
	} else {
		q.marks[line] = true
	}
}

func (q *sequence) markAll(from, to int) {
	for _, line := range q.lines[from:to] {
		q.marks[line] = true
	}
}

// search is the linear-space algorithm of Myers, "An O(ND) Difference Algorithm
// and Its Variations" (1986).
type search struct {
	a, b     sequence
	patience int
	// forward and backward hold, for each diagonal, how many lines of a the
	// best path from that end has consumed, or -1.
	forward, backward []int
}

func (s *search) compare(a0, a1, b0, b1 int) {
	for {
		for a0 < a1 && b0 < b1 && s.a.ids[a0] == s.b.ids[b0] {
			a0, b0 = a0+1, b0+1
		}
		for a0 < a1 && b0 < b1 && s.a.ids[a1-1] == s.b.ids[b1-1] {
			a1, b1 = a1-1, b1-1
		}
		if a0 == a1 || b0 == b1 {
			s.a.markAll(a0, a1)
			s.b.markAll(b0, b1)
			return
		}
		x, y := s.split(s.a.ids[a0:a1], s.b.ids[b0:b1])
		s.compare(a0, a0+x, b0, b0+y)
		a0, b0 = a0+x, b0+y
	}
}

// split returns a point, other than a corner, on a shortest path through a and
// b, which differ in both their first and their last lines.
func (s *search) split(a, b []int32) (x, y int) {
	n, m, zero := len(a), len(b), s.patience+1
	meets := func(k, x int, other []int, otherEdits int) bool {
		k = n - m - k
		return -otherEdits <= k && k <= otherEdits && other[zero+k] >= 0 && x+other[zero+k] >= n
	}
	s.forward[zero], s.backward[zero] = 0, 0
	odd := (n-m)%2 != 0
	for d := 1; d <= s.patience; d++ {
		for k := -d; k <= d; k += 2 {
			at := step(s.forward, zero, k, d, n, m)
			for at >= 0 && at < n && at-k < m && a[at] == b[at-k] {
				at++
			}
			s.forward[zero+k] = at
			if at >= 0 && odd && meets(k, at, s.backward, d-1) {
				return at, at - k
			}
			if at >= 0 && 2*at-k > x+y {
				x, y = at, at-k
			}
		}
		if at, k, met := s.retreat(a, b, d, func(k, at int) bool { return !odd && meets(k, at, s.forward, d) }); met {
			return n - at, m - at + k
		}
	}
	return x, y // the furthest point reached
}

// retreat lengthens the paths from the far end to d edits, until one meets.
func (s *search) retreat(a, b []int32, d int, meets func(k, at int) bool) (at, k int, met bool) {
	n, m, zero := len(a), len(b), s.patience+1
	for k := -d; k <= d; k += 2 {
		at := step(s.backward, zero, k, d, n, m)
		for at >= 0 && at < n && at-k < m && a[n-1-at] == b[m-1-at+k] {
			at++
		}
		s.backward[zero+k] = at
		if at >= 0 && meets(k, at) {
			return at, k, true
		}
	}
	return 0, 0, false
}

// step returns how far one more edit gets on diagonal k, or -1 if it leaves the
// n by m grid.
func step(reach []int, zero, k, d, n, m int) int {
	best := -1
	if k < d {
		if x := reach[zero+k+1]; x >= 0 && x-k <= m {
			best = x
		}
	}
	if k > -d {
		if x := reach[zero+k-1]; x >= 0 && x < n {
			best = max(best, x+1)
		}
	}
	return best
}
