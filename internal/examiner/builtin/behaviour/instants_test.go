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
