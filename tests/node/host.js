// An assistant, as the widget sees one: the official AppBridge around a sandboxed frame.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// The bridge enforces no policy, so this is the one that the MCP Apps specification gives hosts.
function policy({ resourceDomains, connectDomains }) {
  const from = resourceDomains.join(" ");
  return `default-src 'none'; script-src 'unsafe-inline' ${from}; style-src 'unsafe-inline' ${from};
    img-src data: ${from}; connect-src ${connectDomains.join(" ") || "'none'"}`;
}

window.seen = { links: [], calls: [], contexts: [] };

window.mount = async ({ resource, capabilities, hostContext }) => {
  const frame = document.querySelector("iframe");
  const bridge = new AppBridge(null, { name: "test-host", version: "1.0.0" }, capabilities, { hostContext });
  window.bridge = bridge;
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onopenlink = async ({ url }) => (seen.links.push(url), {});
  bridge.onupdatemodelcontext = async (context) => (seen.contexts.push(context), {});
  bridge.onrequestdisplaymode = async ({ mode }) => ({ mode });
  bridge.oncalltool = async (params) => {
    seen.calls.push(params);
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const response = await fetch("/mcp", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return (await response.json()).result;
  };
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy(resource._meta.ui.csp)}">`;
  frame.srcdoc = resource.text.replace("<head>", `<head>${meta}`);
  await initialized;
};
