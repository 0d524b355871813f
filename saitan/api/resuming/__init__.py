"""Which saved work of a comparison or a batch may be used again."""
