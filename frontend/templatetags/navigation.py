"""The links at the top of every page."""

from django import template

from sessions.footage import space
from students.models import User

register = template.Library()

_LINKS: dict[str, dict[str, str]] = {
    User.Role.TEACHER: {
        "home": "Students",
        "exercises": "Exercises",
        "categories": "Postures",
        "collections": "Research",
        "cameras": "Cameras",
        "invitations": "Invite",
    },
    User.Role.STUDENT: {"home": "Today", "cameras": "Cameras"},
    User.Role.PARENT: {"home": "My children"},
    User.Role.RESEARCHER: {"collections": "Collections", "uploads": "Uploads"},
}


@register.filter
def links(user: User) -> list[tuple[str, str]]:
    """The name of each URL, and the words on its link."""
    return list(_LINKS[user.role].items())


@register.filter
def must_hear_of_disk(user: object) -> bool:
    """Whether it is nearly full, and this is somebody who can make room."""
    return isinstance(user, User) and (user.is_teacher or user.is_researcher) and space.disk().is_low
