"""The channel layer's groups, which are all that sockets know of each other."""

from typing import Any
from uuid import UUID

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

Message = dict[str, Any]

REVOKED = "this camera was removed from the site. Pair it again to use it."


def agent_group(device_id: UUID) -> str:
    return f"agent.{device_id}"


def pages_group(device_id: UUID) -> str:
    return f"pages.{device_id}"


def followers_group(student_id: UUID) -> str:
    return f"followers.{student_id}"


def dismiss_agent(device_id: UUID) -> None:
    """Hang up on a revoked agent now, rather than at its next heartbeat."""
    _tell_agent(device_id, {"type": "dismiss", "reason": REVOKED})


def stop_agent(device_id: UUID) -> None:
    """End its take now, rather than at its next heartbeat."""
    _tell_agent(device_id, {"type": "stop"})


def _tell_agent(device_id: UUID, message: Message) -> None:
    async_to_sync(get_channel_layer().group_send)(agent_group(device_id), message)
