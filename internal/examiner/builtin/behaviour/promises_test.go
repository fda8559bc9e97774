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

func TestAHandlerThatIsOnlyRespeltIsNoChange(t *testing.T) {
	neverSays(t, []forbidden{
		{"it rejects where it threw", "f.ts", `
 async function f(id: string) {
   await save(id).catch((e) => {
     log.warn(e);
-    throw e;
+    return Promise.reject(e);
   });
   notify(id);
 }
`, `(?s)Select everything|only before`},
		{"it passes the error on", "f.ts", `
 async function f(id: string) {
-  await save(id);
+  await save(id).catch((e) => Promise.reject(e));
   notify(id);
 }
`, claimsAChange},
		{"a finally awaits what it returned", "f.ts", `
 async function f(id: string) {
-  await save(id).finally(() => conn.close());
+  await save(id).finally(async () => { await conn.close(); });
   notify(id);
 }
`, claimsAChange},
		{"so does a catch", "f.ts", `
 async function f(id: string) {
-  await save(id).catch(() => rollback(id));
+  await save(id).catch(async () => { await rollback(id); });
   notify(id);
 }
`, claimsAChange},
		{"it calls what throws", "f.ts", `
 async function rethrow(e) { log.warn(e); throw e; }
 async function f(id: string) {
-  await save(id);
+  await save(id).catch((e) => rethrow(e));
   notify(id);
 }
`, claimsAChange},
		{"it logs by name", "f.ts", `
 async function f(id: string) {
-  const r = await load(id).catch((e) => console.error(e));
+  const r = await load(id).catch(console.error);
   if (!r) return "none";
   return "some";
 }
`, claimsAChange},
		{"it gives void", "f.ts", `
 async function f(id: string) {
-  const r = await load(id).catch(() => undefined);
+  const r = await load(id).catch(() => void 0);
   if (!r) return "none";
   return "some";
 }
`, claimsAChange},
		{"or a resolved promise", "f.ts", `
 async function f(id: string) {
-  const r = await load(id).catch(() => null);
+  const r = await load(id).catch(() => Promise.resolve(null));
   if (!r) return "none";
   return "some";
 }
`, claimsAChange},
	})
}
