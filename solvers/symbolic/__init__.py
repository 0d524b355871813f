"""Search by cost on binary decision diagrams. It shares no code with the other engines."""
