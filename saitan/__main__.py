"""`python -m saitan`."""

import sys

from saitan.cli import main

sys.exit(main())
