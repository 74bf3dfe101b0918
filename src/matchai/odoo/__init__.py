"""An Odoo instance, presented as MCP tools."""
