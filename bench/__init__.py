"""Measures matchai beside tuned peers. docs/performance.md gives the method."""
