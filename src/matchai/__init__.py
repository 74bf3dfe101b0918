"""Connects AI assistants to a real-estate brokerage over MCP."""
