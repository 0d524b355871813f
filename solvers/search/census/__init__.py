"""The search behind `explore`. Read `run` first, and then `space`."""
