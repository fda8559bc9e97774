// Drives "git push" through the page, as a person would.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { answer, launch, Repo, sees, shoot } from "./harness.mjs";
import * as sample from "./sample.mjs";

const browser = await launch();
after(() => browser.close());

const right = "It is sent twice.";
const wrong = "Nothing happens at all.";

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} [variables]
 */
function smallChange(t, variables) {
  const repo = new Repo(t, sample.before, variables);
  repo.commit({ "src/jobs/worker.py": sample.after["src/jobs/worker.py"] });
  return repo;
}

test("a pass lets the same push go on, and markup stays text", async (t) => {
  const markup = `<img src=x onerror="document.title='ran'"><b>bold**</b>`;
  const name = `${markup.replace("/", "")}.js`;
  const repo = new Repo(t, sample.before);
  repo.commit({ [name]: `run("</script>${markup}");\nlet a = "\u202eb\x1b[2J";\n` });
  repo.script({ prompts: [`Why ${markup} and \`${markup}\`?`], feedback: markup });
  const { page, exit } = await repo.open(browser);

  await sees(page, "#prompt", `Why ${markup} and ${markup}?`);
  await sees(page, "#list", name);
  await sees(page, "#file", name);
  await sees(page, "#diff", `run("</script>${markup}");`);
  await sees(page, "#diff", String.raw`"\u202eb\x1b[2J"`);
  assert.ok(!repo.isPushed());

  await answer(page, `${right} ${markup}`);
  await sees(page, ".ending", "Git is going on");
  await sees(page, "#outcome", markup);
  assert.equal(await page.locator("main img, main b, main script").count(), 0);
  assert.equal(await page.title(), "Passed · git sphinx");
  assert.equal(await exit, 0);
  assert.ok(repo.isPushed());
  assert.equal(JSON.parse(repo.git("sphinx", "receipts", "--json"))[0].via, "browser");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
  await shoot(page, "passed");
});

test("a draft outlives a reload and a lost tab, and grading outlives a reload", async (t) => {
  const repo = smallChange(t);
  const { page: lost, url, exit } = await repo.open(browser);
  await lost.locator("#answer").pressSequentially("It is sent");
  await lost.reload();
  assert.equal(await lost.inputValue("#answer"), "It is sent");

  await lost.close();
  assert.ok(repo.git("sphinx", "status").includes(url));
  const page = await lost.context().newPage();
  await page.goto(url);
  assert.equal(await page.inputValue("#answer"), "It is sent");

  repo.script({ stall: "grade" });
  await answer(page, right);
  await sees(page, "#send", "Grading");
  await page.keyboard.press("Enter");
  await page.reload();
  await sees(page, "#send", "Grading");
  repo.script({});
  await sees(page, ".ending", "Passed");
  assert.equal(await exit, 0);
  assert.deepEqual(repo.requests(), ["write", "grade"]);
});

test("a miss is explained and disputed, and the pass waits for the person's word", async (t) => {
  const repo = smallChange(t);
  repo.script({
    prompts: ["The worker is killed just after `send` returns. What happens to that job, and why?"],
    feedback: "The job is acknowledged only after `send`, so it is still due and the next worker sends it again.",
  });
  const { page, exit } = await repo.open(browser);
  await answer(page, " ");
  await sees(page, "#notice", "Type an answer first");
  await answer(page, "It is perhaps lost, or not.");
  await sees(page, "#outcome", "Say which");
  assert.equal(await page.inputValue("#answer"), "It is perhaps lost, or not.");
  await answer(page, wrong);
  await sees(page, "#outcome", "Not quite");
  await sees(page, "#checks", "0 of 2");
  await shoot(page, "miss");

  await page.keyboard.press("d");
  await page.fill("#reason", "It is unfair.");
  await shoot(page, "dispute");
  await page.keyboard.press("Enter");
  await sees(page, "#outcome", "Dispute upheld");
  await sees(page, "#card", "Question 1 of 1");

  await page.click("#explain");
  await page.click("#confirm-yes");
  await sees(page, "#outcome", "it is sent again");
  await page.keyboard.press("Enter");
  await answer(page, right);
  await sees(page, "#card", "Question 2 of 2");
  await sees(page, "#outcome", "Correct");
  await answer(page, right);
  await sees(page, "#card", "Go on?");
  await shoot(page, "held");
  await page.click("#hold");
  await sees(page, ".ending", "Passed, and held");
  assert.notEqual(await exit, 0);

  const again = await repo.open(browser);
  await again.page.click("#release");
  await sees(again.page, ".ending", "Git is going on");
  assert.equal(await again.exit, 0);
  assert.ok(repo.isPushed());
});

test("a double click does not run past the feedback, whose steps are not code", async (t) => {
  const repo = smallChange(t);
  repo.script({ feedback: "It is lost:\n  src/worker.py:29 this handler catches it\n\n  retry(job)" });
  const { page } = await repo.open(browser);
  await answer(page, wrong);
  await sees(page, "#outcome .step", "this handler catches it");
  await sees(page, "#outcome pre", "retry(job)");
  await page.locator("#next").dispatchEvent("click", { detail: 2 });
  await sees(page, "#card", "The question was");
});

test("a third miss counts down, and a skip needs a reason", async (t) => {
  const repo = smallChange(t);
  const { page, exit } = await repo.open(browser);
  for (let miss = 0; miss < 3; miss++) {
    await answer(page, wrong);
    await page.click("#next");
  }
  await sees(page, "#send[aria-disabled=true]", /Answer in 0:\d\d/);
  await sees(page, "#notice", "If it cannot wait, choose Skip");
  const first = await page.innerText("#send");
  await page.locator("#send").filter({ hasNotText: first }).waitFor();
  await shoot(page, "cool-down");

  await page.click("#skip");
  await page.keyboard.press("Enter");
  assert.ok(await page.isVisible("#reason"));
  await page.fill("#reason", "production is down");
  await page.keyboard.press("Enter");
  await sees(page, ".ending", "Skipped");
  assert.equal(await exit, 0);
  assert.match(repo.git("sphinx", "status"), /production is down/);
});

test("an examiner's failure keeps the answer, and offers the built-in one", async (t) => {
  const repo = smallChange(t);
  repo.script({ fail: "write" });
  const { page, exit } = await repo.open(browser);
  await sees(page, "#notice", "gateway is <b>down</b>");
  repo.script({ fail: "grade", stall: "write" });
  await page.click("#retry");
  await sees(page, "#card", "Writing a question");
  await shoot(page, "writing");
  repo.script({ fail: "grade" });
  await answer(page, right);
  await sees(page, "#send", "Try again");
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  assert.equal(await page.inputValue("#answer"), right);
  await shoot(page, "failure");

  await page.click("#builtin");
  await sees(page, "#card", "built-in examiner");
  await page.click("#pause");
  await page.keyboard.press("Enter");
  await sees(page, ".ending", "Paused");
  assert.notEqual(await exit, 0);
  assert.ok(!repo.isPushed());
});

test("a provider's name keeps its spelling", async (t) => {
  const gateway = createServer((_, reply) => reply.writeHead(400).end()).listen(0, "127.0.0.1");
  t.after(() => gateway.close());
  await once(gateway, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (gateway.address());
  const repo = smallChange(t, { SPHINX_PROVIDER: "openai-compatible", SPHINX_MODEL: "m", SPHINX_BASE_URL: `http://127.0.0.1:${port}/v1` });
  const { page } = await repo.open(browser);
  await sees(page, "#notice .detail", /^openai-compatible: /);
});

/**
 * @param {import("playwright-core").Page} page
 * @param {string} prefix of the pictures' names
 */
async function fitsEveryLayout(page, prefix) {
  const backgrounds = new Set();
  for (const [name, width, colorScheme] of /** @type {const} */ ([["light", 1440, "light"], ["dark", 1440, "dark"], ["half", 960, "light"], ["narrow", 380, "dark"]])) {
    await page.setViewportSize({ width, height: 860 });
    await page.emulateMedia({ colorScheme });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, `${name} scrolls sideways`);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    await shoot(page, prefix + name);
  }
  assert.equal(backgrounds.size, 2);
}

test("a usual change fits every layout", async (t) => {
  const repo = new Repo(t, sample.before, { SPHINX_PROVIDER: "builtin" });
  repo.commit(sample.after);
  const { page } = await repo.open(browser);
  await page.locator(".cited").first().waitFor();
  assert.deepEqual((await page.locator("#prompt .step").allInnerTexts()).slice(-4), ["A. before and now", "B. only before", "C. only now", "D. neither"]);
  assert.doesNotMatch((await page.locator("#answer").getAttribute("placeholder")) ?? "", /own words/);
  await fitsEveryLayout(page, "");
});

test("choices and files work from the keyboard, in every layout", async (t) => {
  // A question about a new pattern that captures nothing always has choices.
  const repo = new Repo(t, { "tag.js": "", "README.md": "# Tags\n" }, { SPHINX_PROVIDER: "builtin" });
  repo.commit({ "tag.js": "const TAG = /^v?\\d+(?:\\.\\d+)*$/;\n", "tags.toml": "keep = 5\n", "README.md": "# Version tags\n" });
  const { page } = await repo.open(browser);
  await page.locator(".choice").first().waitFor();
  await page.locator(".cited").first().waitFor();
  await sees(page, "#omissions", /exempt \(.*prose/);
  await page.keyboard.press("2");
  await page.reload();
  assert.equal(await page.locator("input:checked").inputValue(), "2");

  const cited = await page.locator("#file .path").innerText();
  await page.keyboard.press("]");
  await page.locator("#file .path").filter({ hasNotText: cited }).waitFor();
  await page.keyboard.press("c");
  await sees(page, "#file .path", cited);
  await page.keyboard.press("?");
  await sees(page, "#keys", "Pick a choice");
  await shoot(page, "keys");
  await page.keyboard.press("Escape");

  await fitsEveryLayout(page, "choices-");
  await page.setViewportSize({ width: 1100, height: 860 });
  await page.keyboard.press("Enter");
  await sees(page, "#quiz", /Correct|Not quite|Passed/); // the key is random, and may be this choice
  await shoot(page, "graded");
});

test("the diff opens at the cited lines, and unfolds", async (t) => {
  const filler = Array.from({ length: 900 }, (_, i) => `NAME_${i} = "${i}"\n`);
  const repo = new Repo(t, { "limits.py": `${filler.join("")}\n\ndef allowed(n, limit):\n    return n > limit\n` }, { SPHINX_PROVIDER: "builtin" });
  const commented = filler.map((line, i) => (i > 100 && i % 10 === 0 ? `${line}# ${i}\n` : line));
  repo.commit({ "limits.py": `${commented.join("")}\n\ndef allowed(n, limit):\n    return n >= limit + 2\n` });
  const { page } = await repo.open(browser);
  const box = await page.locator(".cited.first").first().boundingBox();
  assert.ok(box && box.y > 0 && box.y < 860, "the cited line is out of sight");
  assert.equal(await page.getByText("NAME_0", { exact: true }).count(), 0);
  await page.keyboard.press("1");
  const opener = await page.getByText("Show the last").first().elementHandle();
  await opener?.press("Enter");
  await opener?.waitForElementState("hidden");
  assert.ok(await page.locator(".gap button:focus").count(), "another Enter would send the answer, and not unfold more");
  while (await page.locator(".gap").count()) {
    const gap = await page.locator(".gap").first().elementHandle();
    await page.locator(".gap button").first().click();
    await gap?.waitForElementState("hidden");
  }
  assert.equal(await page.locator(".line:not(.deleted)").count(), 983);
});

test("the page follows another front end, and keeps what was typed", async (t) => {
  const repo = smallChange(t);
  const { page } = await repo.open(browser);
  await page.fill("#answer", "Half a thought");
  const check = JSON.parse(repo.git("sphinx", "check", "--json"));
  repo.git("sphinx", "answer", check.id, "--question", check.question.id, "--text", wrong);
  await sees(page, "#card", "Question 1 of 2");
  await sees(page, "#notice", "Half a thought");
  assert.equal(await page.inputValue("#answer"), "");
});

test("one page serves every ref of a push", async (t) => {
  const repo = smallChange(t);
  repo.git("branch", "master");
  const { page, exit } = await repo.open(browser, ["push", "origin", "main", "master"]);
  await sees(page, "#checks [aria-current]", "origin/main");
  await answer(page, right);
  await sees(page, "#checks [aria-current]", "origin/master");
  await sees(page, "#totals", "2 files");
  await sees(page, "#card", "Question 1 of");
  await shoot(page, "two-refs");
  await answer(page, right);
  await sees(page, ".ending", "Git is going on");
  assert.equal(await exit, 0);
  assert.ok(repo.isPushed("main") && repo.isPushed("master"));
});

test("the page says why it ended, and gives back what was typed", async (t) => {
  const repo = smallChange(t);
  const killed = await repo.open(browser);
  await killed.page.locator("#answer").waitFor();
  killed.git.kill("SIGKILL");
  await sees(killed.page, ".ending", "Cancelled");

  const { page, exit } = await repo.open(browser);
  await page.fill("#answer", "Half a thought");
  repo.commit({ "more.py": "print(1)\n" });
  await sees(page, ".ending", "changed while Git was waiting");
  await sees(page, ".given", "Half a thought");
  await shoot(page, "stale");
  assert.notEqual(await exit, 0);
});

test("10,000 files and a line of 5 MB load a little at a time", async (t) => {
  const repo = new Repo(t, sample.before);
  const many = Array.from({ length: 9999 }, (_, i) => [`pkg${i % 100}/file${i}.py`, `LIMIT = ${i % 50}\n`]);
  repo.commit({ "a.js": `f(${"1,".repeat(2_500_000)});\n`, ...Object.fromEntries(many) });
  const { page } = await repo.open(browser);
  await sees(page, "#totals", "10,000 files");
  await sees(page, "#diff", "more characters not shown");
  assert.ok((await page.locator("*").count()) < 3000);
  await shoot(page, "huge");
  await page.fill("#filter", "file9876");
  await page.keyboard.press("Enter");
  await sees(page, "#diff", "LIMIT = 26");
});
