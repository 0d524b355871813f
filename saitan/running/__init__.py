"""Running engines: their processes and limits, the portfolio, and the cross-check."""
