"""Whole proofs as jobs for worker processes, on this machine or through an executor."""
