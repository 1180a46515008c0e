"""The places and the menu at the top of every page, and the tabs of a student's pages."""

from typing import Any, NamedTuple

from django import template
from django.template import Context

from sessions.footage import space
from students.models import Student, User

register = template.Library()


class Place(NamedTuple):
    url_name: str
    words: str
    icon: str
    folders: tuple[str, ...]
    """How the paths of its pages begin."""


_HOME = ("", "students", "takes")
_RESEARCH = ("collections", "videos")
_PLACES: dict[str, list[Place]] = {
    User.Role.TEACHER: [
        Place("home", "Students", "people", _HOME),
        Place("exercises", "Exercises", "notes", ("exercises", "patterns")),
        Place("categories", "Postures", "palm", ("postures",)),
        Place("cameras", "Cameras", "camera", ("cameras",)),
        Place("collections", "Research", "chart", (*_RESEARCH, "uploads")),
    ],
    User.Role.STUDENT: [Place("home", "My practice", "notes", _HOME)],
    User.Role.PARENT: [Place("home", "My children", "people", _HOME)],
    User.Role.RESEARCHER: [
        Place("collections", "Collections", "chart", _RESEARCH),
        Place("own-behaviours", "Behaviours", "wave", ("behaviours",)),
        Place("uploads", "Practice videos", "notes", ("uploads", *_HOME)),
    ],
}
_MENUS: dict[str, dict[str, str]] = {
    User.Role.TEACHER: {"invitations": "Invite a colleague", "disk": "Disk space"},
    User.Role.STUDENT: {"cameras": "Cameras"},
    User.Role.PARENT: {},
    User.Role.RESEARCHER: {"disk": "Disk space"},
}
_TEACHERS_TABS = {
    "student": "Today",
    "history": "History",
    "assignments": "Assignments",
    "teach": "Teach CAMIT",
    "behaviours": "Behaviours",
    "edit-student": "Profile",
}
_TABS: dict[str, list[str]] = {
    User.Role.TEACHER: list(_TEACHERS_TABS),
    User.Role.STUDENT: ["student", "history", "teach", "behaviours"],
    User.Role.PARENT: ["student", "history", "behaviours"],
}


@register.inclusion_tag("frontend/parts/site_navigation.html", takes_context=True)
def site_navigation(context: Context) -> dict[str, Any]:
    """A page whose own path does not say where it belongs gives another as `within`."""
    user, folder = context["user"], (context.get("within") or context["request"].path_info).split("/")[1]
    return {
        "user": user,
        "places": _PLACES[user.role],
        "current": next((place for place in _PLACES[user.role] if folder in place.folders), None),
        "menu": _MENUS[user.role] | {"account": "Change password"},
    }


@register.inclusion_tag("frontend/parts/student_heading.html", takes_context=True)
def student_heading(context: Context, student: Student, current: str) -> dict[str, Any]:
    """`current` is the name of the tab's URL."""
    tabs = {name: _TEACHERS_TABS[name] for name in _TABS.get(context["user"].role, [])}
    return {"user": context["user"], "student": student, "tabs": tabs, "current": current}


@register.filter
def must_hear_of_disk(user: object) -> bool:
    """Whether it is nearly full, and this is somebody who can make room."""
    return isinstance(user, User) and (user.is_teacher or user.is_researcher) and space.disk().is_low
