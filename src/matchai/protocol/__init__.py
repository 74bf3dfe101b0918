"""MCP itself, with no HTTP, storage or real estate."""
