// The official TypeScript SDK at its fastest: the low-level server on bare node:http, with JSON replies.
// node typescript_sdk.js PORT TOOLS lists the tools in that JSON file.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

const [port, file] = process.argv.slice(2);
const tools = JSON.parse(readFileSync(file, "utf8"));
// Otherwise each request's server would build a validator of its own.
const jsonSchemaValidator = { getValidator: () => (data) => ({ valid: true, data }) };

function newServer() {
  const server = new Server({ name: "peer", version: "1" }, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler("tools/list", () => ({ tools }));
  return server;
}

const modern = toNodeHandler(createMcpHandler(newServer, { legacy: "reject", responseMode: "json" }));

async function classic(request, response, body) {
  const transport = new NodeStreamableHTTPServerTransport({ enableJsonResponse: true });
  await newServer().connect(transport);
  await transport.handleRequest(request, response, body);
}

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const handle = request.headers["mcp-method"] ? modern : classic;
    handle(request, response, JSON.parse(Buffer.concat(chunks)));
  });
}).listen(port, "127.0.0.1");
