package behaviour

import "testing"

func TestATimedeltaIsAskedAboutAtItsEdge(t *testing.T) {
	sortsAs(t, []sorted{
		{"a limit in another unit", "f.py", `
 def expired(age):
-    return age > timedelta(hours=1)
+    return age > timedelta(minutes=30)
`, "when it returns true", map[string]string{bothTimes: `minutes=61`, onlyNow: `minutes=(31|59)|hours=1\)`, neitherTime: `minutes=(29|30)`}},
		{"the time that has passed", "f.py", `
 def check(token):
-    if datetime.now() - token.issued > timedelta(days=30):
+    if datetime.now() - token.issued >= timedelta(days=30):
         raise Expired()
     use(token)
`, "datetime.now() - token.issued = ", map[string]string{onlyNow: `days=30`}},
		{"a constant", "f.py", `
-TTL = timedelta(minutes=5)
+TTL = timedelta(minutes=15)
 
 def get(entry, now):
     if now - entry.at > TTL:
         return refresh(entry)
     return entry.value
`, "when `return refresh(entry)` runs", map[string]string{bothTimes: `minutes=16`, onlyBefore: `minutes=(6|14|15)`}},
	})
}

func TestATimedeltaIsNotMixedWithNumbersOrTimes(t *testing.T) {
	neverSays(t, []forbidden{
		{"it is added to a time", "f.py", `
 def get(entry, now):
-    if now > entry.at + timedelta(hours=1):
+    if now > entry.at + timedelta(hours=2):
         return refresh(entry)
     return entry.value
`, "now.? = "},
		{"dates are whole days apart", "f.py", `
 def check(due):
-    if date.today() - due > timedelta(days=1):
+    if date.today() - due >= timedelta(days=2):
         late()
`, claimsAChange},
		{"a difference is taken both ways", "f.py", `
 def check(a, b):
-    if a - b > timedelta(minutes=5):
+    if a - b > timedelta(minutes=5) or b - a > timedelta(minutes=5):
         skew()
`, `a - b = .*b - a = `},
		{"it is respelt", "f.py", `
 def get(age):
-    if age > timedelta(hours=1):
+    if age > timedelta(minutes=60):
         return refresh()
     return 1
`, claimsAChange},
		{"it takes the place of seconds", "f.py", `
 def get(age):
-    if age > 3600:
+    if age > timedelta(hours=1):
         return refresh()
     return 1
`, claimsAChange},
		{"it could be typed in many ways", "f.py", `
 def ttl(remember):
-    return timedelta(days=7) if remember else timedelta(hours=1)
+    return timedelta(days=30) if remember else timedelta(hours=1)
`, "Type "},
	})
}
