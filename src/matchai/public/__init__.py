"""What anyone may see: the three tools, the card widget, pages and discovery documents."""
