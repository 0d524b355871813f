"""The release's number, and that of the JSON that it prints."""

__version__ = "0.2.0"
JSON_FORMAT = 1
