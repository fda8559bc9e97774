package behaviour

import "testing"

func TestAPromisesHandlerIsAskedAboutAsATry(t *testing.T) {
	sortsAs(t, []sorted{
		{"a rejection is swallowed", "f.ts", `
 async function f(job: Job) {
   await save(job);
-  await notify(job);
+  await notify(job).catch(() => {});
   finish(job);
 }
`, "when `finish(job)` runs", map[string]string{bothTimes: `^nothing`, onlyNow: `^notify.job. returns a promise that rejects`}},
		{"it is no longer", "f.ts", `
 async function f(job: Job) {
-  await save(job).catch((e) => log.warn(e));
+  await save(job);
   await notify(job);
   finish(job);
 }
`, "runs", map[string]string{onlyBefore: `^save.job. returns a promise that rejects`}},
		{"it is thrown again", "f.ts", `
 async function f(job: Job) {
   await save(job).catch((e) => {
     log.warn(e);
+    throw e;
   });
   await notify(job);
   finish(job);
 }
`, "runs", map[string]string{onlyBefore: `^save.job. returns a promise that rejects`}},
		{"a call moves into finally", "f.ts", `
 async function f(job: Job) {
   lock(job);
+  await save(job).finally(() => unlock(job));
-  await save(job);
-  unlock(job);
   finish(job);
 }
`, "when `unlock(job)` runs", map[string]string{onlyNow: `^save.job. returns a promise that rejects`}},
	})
}

func TestAPromisesHandlerIsNotSaidToCatchWhatComesBeforeThePromise(t *testing.T) {
	neverSays(t, []forbidden{
		{"an argument fails", "f.ts", `
 async function f(id: string) {
-  return await count(key(id));
+  return await count(key(id)).catch(() => 0);
 }
`, `(?m)^\W*\d?\W*key\(id\)\W* (throws|returns a promise)`},
		{"a try is only respelt", "f.ts", `
 async function f(job: Job) {
+  await save(job).catch((e) => log.warn(e));
-  try {
-    await save(job);
-  } catch (e) {
-    log.warn(e);
-  }
   await notify(job);
   finish(job);
 }
`, claimsAChange},
	})
}
