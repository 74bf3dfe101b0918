"""What staff reach through one endpoint, and who may reach it."""
