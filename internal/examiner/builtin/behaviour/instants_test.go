package behaviour

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTwoTimesAreEarlierTheSameOrLater(t *testing.T) {
	sortsAs(t, []sorted{
		{"the edge moves", "f.go", `
 package p
 func Range(from, to time.Time) error {
-	if to.Before(from) {
+	if !to.After(from) {
 		return ErrRange
 	}
 	return nil
 }
`, "is the same time as", map[string]string{bothTimes: `^to is earlier than from`, onlyNow: `same time`, neitherTime: `^to is later`}},
		{"the operands change places", "F.java", `
 class F {
   void check(Instant now, Instant expiry) {
-    if (now.isAfter(expiry)) throw new Expired();
+    if (!expiry.isAfter(now)) throw new Expired();
     use();
   }
 }
`, "is the same time as", map[string]string{onlyNow: `same time`}},
	})
}

func TestNoOrderOfTimesIsStatedBesideAnotherTestOfThem(t *testing.T) {
	neverSays(t, []forbidden{
		{"equals", "F.java", `
 class F {
 boolean ok(LocalDate day, LocalDate due) {
-  return day.isBefore(due);
+  return day.isBefore(due) || day.equals(due);
 }
 }
`, `(?s)(earlier|later) than.*equals|equals.*(earlier|later) than`},
		{"a difference", "f.go", `
 package p
 func f(start, end time.Time) error {
 	if end.Before(start) {
 		return ErrOrder
 	}
+	if end.Sub(start) > limit {
+		return ErrLong
+	}
 	return book(start, end)
 }
`, `(?s)same time.*Sub|Sub.*same time`},
	})
}

func TestAnOrderOfTimesIsNeverGivenALargeNumber(t *testing.T) {
	needGrammars(t)
	c := readChange(editOf(t, "f.go", ` package p

 func (p *Pool) Release(timeout time.Duration) error {
 	end := time.Now().Add(timeout)
 	for time.Now().Before(end) {
-		if p.Running() == 0 && atomic.LoadInt32(&p.done) == 1 {
+		if p.Running() == 0 && (p.quick || atomic.LoadInt32(&p.done) == 1) {
 			return nil
 		}
 		time.Sleep(10 * time.Millisecond)
 	}
 	return ErrTimeout
 }
`))
	orders := 0
	for _, r := range c.regions() {
		s := newStudy(r, 0)
		for _, one := range s.runs {
			if stretched, _ := s.scene.Stretch(one.world.Facts, s.rng); strings.Contains(say(one.world.Facts), "time.Now() is") {
				orders++
				assert.NotRegexp(t, `Now\(\).* = \d`, say(stretched))
			}
		}
	}
	assert.Positive(t, orders)
}
