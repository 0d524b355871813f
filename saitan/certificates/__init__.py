"""Certificates: the writer, and the checker, which imports no engine."""
