"""Check a certificate of format 3, with Python and NumPy alone: `python -m checker FILE.zip`.

This folder imports nothing else of Saitan's, so it may be copied anywhere. Read `task` first, which
says what a certificate is about, and then `judge`.
"""
