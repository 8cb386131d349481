// Drives maisbx-mcp with an official TypeScript client, for test_mcp.py. Each line on stdin lets it take a step.
//
// usage: node mcp_client.mjs client|sdk PLOTTING_CODE LONG_COMMAND
import { createInterface } from "node:readline";

const [library, plot, longCommand] = process.argv.slice(2);
const isNew = library === "client";
const { Client } = await import(isNew ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = await import(
  isNew ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js"
);

const client = new Client({ name: "test", version: "1" }, isNew ? { versionNegotiation: { mode: "auto" } } : {});
const transport = new StdioClientTransport({ command: "maisbx-mcp" });
let revision;
transport.setProtocolVersion = (agreed) => (revision = agreed);
await client.connect(transport);

const call = (name, args, options) =>
  client.callTool({ name, arguments: args }, ...(isNew ? [options] : [undefined, options]));
const steps = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

await call("write_file", { path: "a", content: "21" });
await call("run_python", { code: "x = int(open('a').read())" });
const failed = await call("run_command", { command: "exit 3" });
console.log(
  JSON.stringify({
    revision,
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    read: (await call("read_file", { path: "a" })).content[0].text,
    failed: [failed.isError, failed.content[0].text],
    plot: (await call("run_python", { code: plot })).content.map((part) => part.mimeType ?? part.type),
  }),
);

const cancel = new AbortController();
call("run_command", { command: longCommand }, { signal: cancel.signal }).catch(() => {});
await steps.next();
cancel.abort();
await steps.next();
console.log((await call("run_python", { code: "x" })).content[0].text);
await client.close();
