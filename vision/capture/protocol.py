"""What an agent and a site agree on. docs/architecture.md lists the messages."""

VERSION = 2
PAIR_PATH = "agent/pair"
SOCKET_PATH = "agent/socket"

WINDOW_PACKETS = 8
"""The most packets left unanswered. Daphne has no back-pressure, so this is all that bounds its queue."""
MAX_TAKE_S = 2 * 3600
