"""What is worked out from the census: for `explore`, `batch --count`, and a page's hints."""
