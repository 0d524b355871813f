"""Sliding blocks, Rush Hour and sliding tiles."""
