// The official TypeScript SDK at its fastest: the low-level server on bare node:http, with JSON replies.
// node typescript_sdk.js PORT TOOLS lists the tools in that JSON file.

import { randomUUID } from "node:crypto";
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

// For the older revision, one lasting session costs less than a server for each request.
const session = new NodeStreamableHTTPServerTransport({ enableJsonResponse: true, sessionIdGenerator: randomUUID });
await newServer().connect(session);
const classic = session.handleRequest.bind(session);

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const handle = request.headers["mcp-method"] ? modern : classic;
    handle(request, response, JSON.parse(Buffer.concat(chunks)));
  });
}).listen(port, "127.0.0.1");
