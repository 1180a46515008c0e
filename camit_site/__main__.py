"""`python -m camit_site` is the `camit` command."""

import sys

from camit_site.cli import main

if __name__ == "__main__":
    sys.exit(main())
