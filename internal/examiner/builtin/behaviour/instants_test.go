package behaviour

import "testing"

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
