// The MCP Apps protocol: JSON-RPC with the assistant that frames this document.
const host = { capabilities: {}, context: {}, on: {} };
const pending = new Map();
let lastId = 0;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const notify = (method, params = {}) => post({ method, params });

function request(method, params) {
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject });
    post({ id: lastId, method, params });
  });
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method } = data;
  if (!method) {
    const waiting = pending.get(id);
    pending.delete(id);
    if (data.error) waiting?.reject(data.error);
    else waiting?.resolve(data.result);
  } else if (id === undefined) {
    host.on[method.replace("ui/notifications/", "")]?.(data.params ?? {});
  } else if (method === "ping" || method === "ui/resource-teardown") {
    post({ id, result: {} });
  } else {
    post({ id, error: { code: -32601, message: "Method not found" } });
  }
});

function adoptContext(changes) {
  const { theme, styles, displayMode, safeAreaInsets: inset } = Object.assign(host.context, changes);
  const root = document.documentElement;
  if (theme) root.style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value);
  if (inset) root.style.padding = `${inset.top}px ${inset.right}px ${inset.bottom}px ${inset.left}px`;
  root.classList.toggle("fullscreen", displayMode === "fullscreen");
}

// `onReady` runs once the host is known, before it sends any data.
async function connect(onReady) {
  const answer = await request("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "matchai-listing-cards", version: "1.0.0" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  });
  host.capabilities = answer.hostCapabilities ?? {};
  adoptContext(answer.hostContext);
  onReady();
  notify("ui/notifications/initialized");
  const root = document.documentElement;
  const report = () => notify("ui/notifications/size-changed", { height: Math.ceil(root.getBoundingClientRect().height) });
  new ResizeObserver(report).observe(root, { box: "border-box" });
}
