"""File formats that belong to no one family: text, TOML, collections, move lists and SAS."""
