"""Explicit search on states packed into machine words."""
