"""The version of Saitan, the version of its JSON format, and the time of its import."""

import time

__version__ = "0.2.0"
JSON_FORMAT = 1
IMPORTED_AT = time.time()
