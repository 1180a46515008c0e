"""What an agent and a site agree on. Packets are binary; every other message is JSON with a `type`.

agent  hello           its protocol version, and the takes in its spool
site   watch           whether any page wants the camera on, and for which kind of practice
agent  camera          what is wrong with the camera, or nothing
agent  preview         the next packets are a set-up check, not to be stored
site   record, stop    begin this take, of this kind; end it
agent  open            the next packets belong to this take
site   opened          it has this many of them already
site   ack             of one packet
agent  behind          it has captured more than it could send, so the site skips pictures meanwhile
agent  close           that was all
site   saved, refused  the agent may delete its copy, or must set it aside
site   goodbye         revoked, replaced, or another version: do not reconnect
"""

VERSION = 2
PAIR_PATH = "agent/pair"
SOCKET_PATH = "agent/socket"

WINDOW_PACKETS = 8
"""The most packets left unanswered. Daphne has no back-pressure, so this is all that bounds its queue."""
MAX_TAKE_S = 2 * 3600
