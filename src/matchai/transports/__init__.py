"""The ways a message reaches the protocol core: stateless HTTP, HTTP with sessions, stdio."""
