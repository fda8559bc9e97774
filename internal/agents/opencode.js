// git-sphinx plugin (format 1): 'git sphinx install' rewrites this file, and 'git sphinx uninstall' removes it.
// It hands OpenCode's tool calls to 'git sphinx agent-hook', which holds all the rules.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

/** @type {boolean} */
const ceilings = false;

/** @typedef {{ command?: string, workdir?: string, filePath?: string, path?: string, patchText?: string }} Input */
/** @typedef {{ tool: string, sessionID?: string, args?: Input }} Call */
/** @typedef {{ content?: string | object[] }} Result */
/** @typedef {{ tool: string, sessionID?: string, input: Input, result?: Result }} ToolEvent */

/**
 * @param {string} moment
 * @param {string} cwd
 * @param {object} event
 */
function ask(moment, cwd, event) {
  const args = ["sphinx", "agent-hook", moment, "--agent", "opencode"];
  return spawnSync("git", args, { cwd, input: JSON.stringify({ cwd, ...event }), encoding: "utf8", timeout: 60000 });
}

/**
 * Throws if the call is a shell command that would get round the gate.
 * @param {string} directory
 * @param {string} tool
 * @param {Input} input
 */
function before(directory, tool, input) {
  if (tool !== "bash" && tool !== "shell") return;
  const cwd = resolve(directory, input.workdir ?? ".");
  const reply = ask("before-shell", directory, { cwd, tool_input: { command: input.command } });
  if (reply.status === 2) throw new Error(reply.stderr.trim());
}

/**
 * Returns what the agent should be told about an edit, or "".
 * @param {string} directory
 * @param {Call} call
 * @param {Input | undefined} input
 * @returns {string}
 */
function after(directory, call, input) {
  if (!ceilings || !input || !["edit", "multiedit", "write", "patch", "apply_patch"].includes(call.tool)) return "";
  const edit = { file_path: input.filePath ?? input.path, command: input.patchText };
  const reply = ask("after-edit", directory, { session_id: call.sessionID, tool_input: edit });
  return reply.status === 0 ? reply.stdout.trim() : "";
}

export default {
  id: "git-sphinx",

  /**
   * The entry point of OpenCode 1.
   * @param {{ directory: string }} context
   */
  async server({ directory }) {
    return {
      /** @type {(call: Call, output: { args: Input }) => Promise<void>} */
      "tool.execute.before": async (call, output) => before(directory, call.tool, output.args),
      /** @type {(call: Call, output: { output: string }) => Promise<void>} */
      "tool.execute.after": async (call, output) => {
        const news = after(directory, call, call.args);
        if (news) output.output += `\n\n${news}`;
      },
    };
  },

  /**
   * The entry point of OpenCode 2.
   * @param {{ location?: { directory: string }, tool: { hook(name: string, run: (event: ToolEvent) => void): unknown } }} context
   */
  async setup(context) {
    const directory = context.location?.directory ?? process.cwd();
    await context.tool.hook("execute.before", (event) => before(directory, event.tool, event.input));
    await context.tool.hook("execute.after", (event) => {
      const news = event.result ? after(directory, event, event.input) : "";
      if (!news) return;
      const content = event.result?.content ?? "";
      event.result = {
        ...event.result,
        content: typeof content === "string" ? `${content}\n\n${news}` : [...content, { type: "text", text: news }],
      };
    });
  },
};
