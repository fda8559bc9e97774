// Real repositories, a real "git push" and headless Chromium. The lane names the
// tools in SPHINX_TEST_* variables.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** @import {TestContext} from "node:test" */
/** @import {Browser, Page} from "playwright-core" */

const { SPHINX_TEST_TOOLS = "", SPHINX_TEST_BIN = "", SPHINX_TEST_CHROMIUM, SPHINX_TEST_SHOTS } = process.env;

/** @returns {Promise<Browser>} */
export function launch() {
  const { chromium } = createRequire(join(SPHINX_TEST_TOOLS, "/"))("playwright-core");
  return chromium.launch({ executablePath: SPHINX_TEST_CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** A repository with the hooks installed, and a bare remote. */
export class Repo {
  /**
   * @param {TestContext} t
   * @param {Record<string, string>} files the first commit, which the remote has
   * @param {Record<string, string>} [variables]
   */
  constructor(t, files, variables) {
    this.t = t;
    /** @type {string} */
    this.home = mkdtempSync(join(tmpdir(), "sphinx-page-"));
    /** @type {string} */
    this.dir = join(this.home, "work");
    /** @type {Record<string, string>} */
    this.env = {
      PATH: [SPHINX_TEST_BIN, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: this.home,
      GIT_CONFIG_NOSYSTEM: "1",
      EXAMINER_SCRIPT: join(this.home, "script.json"),
      SPHINX_PROVIDER: "command",
      SPHINX_COMMAND: `node '${fileURLToPath(new URL("examiner.mjs", import.meta.url))}'`,
      SPHINX_UI: "browser",
      ...variables,
    };
    /** @type {import("node:child_process").ChildProcess[]} */
    this.started = [];
    t.after(async () => {
      // A hook outlives its git for a moment, and may still write. It holds git's stderr until it ends.
      const ended = this.started.map((child) => {
        child.kill();
        const pipe = child.stderr?.resume();
        return pipe && !pipe.closed ? new Promise((resolve) => pipe.once("close", resolve)) : undefined;
      });
      await Promise.all(ended);
      rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    });
    mkdirSync(this.dir);
    this.script({});
    this.git("init", "-q", "-b", "main");
    this.git("init", "-q", "-b", "main", "--bare", "../remote.git");
    this.git("remote", "add", "origin", "../remote.git");
    this.commit(files);
    this.git("push", "-qu", "origin", "main");
    this.git("sphinx", "install");
  }

  /** @param {string[]} args */
  git(...args) {
    return execFileSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** @param {Record<string, string>} files */
  commit(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, name)), { recursive: true });
      writeFileSync(join(this.dir, name), content);
    }
    this.git("add", "-A");
    this.git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", "commit", "-qm", "Change things");
  }

  /** @param {import("./examiner.mjs").Script} script */
  script(script) {
    writeFileSync(`${this.env.EXAMINER_SCRIPT}.new`, JSON.stringify(script));
    renameSync(`${this.env.EXAMINER_SCRIPT}.new`, this.env.EXAMINER_SCRIPT);
  }

  requests() {
    return readFileSync(`${this.env.EXAMINER_SCRIPT}.log`, "utf8").trim().split("\n");
  }

  isPushed(branch = "main") {
    return this.git("ls-remote", "origin", branch).startsWith(this.git("rev-parse", branch));
  }

  /**
   * Starts git, and opens the address on the first line that it prints. The test
   * fails if the page throws, breaks its policy or asks for anything outside.
   * @param {Browser} browser
   * @param {string[]} args
   */
  async open(browser, args = ["push"]) {
    const git = spawn("git", args, { cwd: this.dir, env: this.env, stdio: ["ignore", "ignore", "pipe"] });
    this.started.push(git);
    const exit = once(git, "close").then(([code]) => code);
    const [line] = await once(createInterface(git.stderr), "line");
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+\/\S+/)?.[0];
    assert.ok(url, `the first line has no address: ${line}`);

    const context = await browser.newContext({ viewport: { width: 1440, height: 860 } });
    context.setDefaultTimeout(60_000);
    /** @type {string[]} */
    const faults = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    this.t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    const page = await context.newPage();
    await page.goto(url);
    return { page, url, git, exit };
  }
}

/**
 * Waits until a part of the page holds a text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export async function sees(page, selector, text) {
  try {
    await page.locator(selector).filter({ hasText: text }).first().waitFor();
  } catch (cause) {
    throw new Error(`${selector} lacks ${text}; the quiz says: ${await page.innerText("#quiz")}`, { cause });
  }
}

/**
 * @param {Page} page
 * @param {string} text
 */
export async function answer(page, text) {
  await page.locator("#send[aria-disabled=false]").waitFor();
  await page.fill("#answer", text);
  await page.keyboard.press("Enter");
}

/**
 * Saves a picture, if SPHINX_TEST_SHOTS names a folder.
 * @param {Page} page
 * @param {string} name
 */
export async function shoot(page, name) {
  if (SPHINX_TEST_SHOTS) await page.screenshot({ path: join(SPHINX_TEST_SHOTS, `${name}.png`), fullPage: true });
}
