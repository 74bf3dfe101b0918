"""The search index: an immutable, memory-mapped snapshot derived from the store. It can always be deleted.

Rows are the published listings, the most recently updated first. A set of rows is an array of bits.
"""
