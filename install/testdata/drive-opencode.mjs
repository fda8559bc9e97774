// Calls a plugin through the entry points of OpenCode 1 and 2, and prints what it did.

/** @type {typeof import("../../internal/agents/opencode.js").default} */
const plugin = (await import(process.argv[2])).default;
const directory = process.cwd();

/**
 * @param {number} version
 * @param {(command: string) => Promise<unknown>} shell
 * @param {() => Promise<unknown>} edit returns what the agent reads afterwards
 */
async function drive(version, shell, edit) {
  /** @param {string} command */
  const verdict = (command) => shell(command).then(() => "allowed", () => "denied");
  const told = /^Edited[^]*deep/.test(String(await edit()));
  console.log(version, await verdict("git push --no-verify"), await verdict("git push"), told ? "told" : "silent");
}

const one = await plugin.server({ directory });
await drive(
  1,
  (command) => one["tool.execute.before"]({ tool: "bash" }, { args: { command } }),
  async () => {
    const output = { output: "Edited" };
    await one["tool.execute.after"]({ tool: "edit", args: { filePath: "app.py" } }, output);
    return output.output;
  },
);

/** @type {Record<string, (event: import("../../internal/agents/opencode.js").ToolEvent) => void>} */
const two = {};
await plugin.setup({ location: { directory }, tool: { hook: (name, run) => (two[name] = run) } });
await drive(
  2,
  async (command) => two["execute.before"]({ tool: "shell", input: { command } }),
  async () => {
    const event = { tool: "edit", input: { path: "app.py" }, result: { content: "Edited" } };
    two["execute.after"](event);
    return event.result.content;
  },
);
