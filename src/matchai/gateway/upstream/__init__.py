"""Other MCP servers, presented as ordinary tools. The official SDK speaks to them."""
