// Shows the assistant's tool result, and whatever the person opens from it.
const main = document.querySelector("main");
const status = document.querySelector("[role=status]");
// The views to go back to, as they were left.
const trail = [];
let toolInput;

const textOf = (result) => result.content?.find((block) => block.type === "text")?.text;

function show(...nodes) {
  main.replaceChildren(...present(nodes));
  status.textContent = main.querySelector("h1")?.textContent ?? "";
}

function viewOf(result, input) {
  const { structuredContent: data, _meta: meta = {} } = result;
  if (result.isError || !data) return emptyState("alert", t("error"), el("p.muted.small", { lang: "en" }, textOf(result)));
  setLanguage(meta.language ?? language);
  const view = data.listings ? resultsView : data.listing ? listingView : brokersView;
  return view(data, meta, input);
}

function warn(message) {
  main.querySelector(".alert")?.remove();
  if (message) main.prepend(el("p.alert", { role: "alert" }, message));
}

// Gives nothing when the call fails, and leaves the view as it is under a warning.
async function callTool(name, input) {
  if (main.ariaBusy === "true") return null;
  main.ariaBusy = true;
  status.textContent = t("loading");
  const failure = { isError: true };
  const result = await request("tools/call", { name, arguments: { ...input, language } }).catch(() => failure);
  main.ariaBusy = false;
  status.textContent = "";
  warn(result.isError && (textOf(result) ?? t("failed")));
  return result.isError ? null : result;
}

// So that the model can answer "what about this one?".
function tellModel(text) {
  if (!host.capabilities.updateModelContext) return;
  const content = [{ type: "text", text: `The person now sees this in the listing cards:\n${text}` }];
  request("ui/update-model-context", { content }).catch(() => {});
}

async function go(tool, input) {
  const focused = document.activeElement;
  const result = await callTool(tool, input);
  if (!result) return;
  const scrolls = [...main.querySelectorAll(".reel")].map((reel) => [reel, reel.scrollLeft]);
  Object.assign(trail.at(-1), { nodes: [...main.children], scrolls, focused });
  trail.push({ text: textOf(result) });
  const view = viewOf(result, input);
  show(el("nav", el("button.chip.plain", { onclick: goBack }, icon("previous"), t("back"))), view);
  main.focus({ preventScroll: true });
  main.firstChild.scrollIntoView({ block: "nearest" });
  tellModel(textOf(result));
}

function goBack() {
  trail.pop();
  const { nodes, scrolls, focused, text } = trail.at(-1);
  show(nodes);
  for (const [reel, left] of scrolls) reel.scrollTo({ left, behavior: "instant" });
  focused.focus({ preventScroll: true });
  tellModel(text);
}

host.on = {
  "host-context-changed": adoptContext,
  "tool-input": (params) => (toolInput = params.arguments),
  "tool-cancelled": () => show(el("p.panel.muted", t("cancelled"))),
  "tool-result"(result) {
    trail.splice(0, trail.length, { text: textOf(result) });
    show(viewOf(result, toolInput));
  },
};

connect(() => {
  setLanguage(host.context.locale ?? navigator.language);
  show(skeleton());
});
