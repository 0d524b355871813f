"""The release's number, that of the JSON that it prints, and when this process imported it."""

import time

__version__ = "0.2.0"
JSON_FORMAT = 1
IMPORTED_AT = time.time()
