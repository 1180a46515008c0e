#!/usr/bin/env python
"""Django's management commands, on the site in $CAMIT_DATA_DIR."""

import sys

from django.core.management import execute_from_command_line

# Names the settings, and lets a command or the shell queue work.
import camit_site.celery  # noqa: F401

if __name__ == "__main__":
    execute_from_command_line(sys.argv)
