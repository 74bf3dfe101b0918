"""Listings and brokers: their records, their store and what of them is public."""
