"""Certificates: the `writer`, the `checker` that stands alone, and the `tie` to a puzzle."""
