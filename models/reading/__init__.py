"""From bytes and text to values: what every family's reader shares, and SAS."""
