"""The link that makes a site's first teacher. It dies once there is one."""

from django.utils.crypto import constant_time_compare, salted_hmac

from students.models import User


def is_wanted() -> bool:
    return not User.objects.filter(role=User.Role.TEACHER, simulated=False).exists()


def key() -> str:
    return salted_hmac("first teacher", "", algorithm="sha256").hexdigest()[:32]


def opens(given_key: str) -> bool:
    return constant_time_compare(given_key, key()) and is_wanted()
