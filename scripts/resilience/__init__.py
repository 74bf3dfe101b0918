"""Puts two replicas through faults, crowds and malformed requests, on loopback only."""
