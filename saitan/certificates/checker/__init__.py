"""Check a certificate, with no solver and no code from the search. Read `judge` first."""
