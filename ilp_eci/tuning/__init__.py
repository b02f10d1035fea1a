"""Searching the k-weights."""
