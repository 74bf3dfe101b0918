fetch("/openapi.json")
  .then((response) => response.json())
  // Without `servers`, "Try it out" calls the address that this page came from, public or local.
  .then(({ servers, ...spec }) => SwaggerUIBundle({ spec, dom_id: "#documentation", validatorUrl: null }));
