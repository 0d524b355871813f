"""One proof: the portfolio of engines, the audits, and the cross-check."""
