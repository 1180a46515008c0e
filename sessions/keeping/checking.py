"""Finding the files that are missing, altered, or nobody's."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from sessions.keeping.inventory import CACHES, Owner, files_under, kept_by, name_in, name_of, owners
from sessions.keeping.seals import at_rest, digest, digests_of, seal
from sessions.models import Take
from students.models import Student
from students.storage import api as storage


@dataclass(frozen=True, order=True)
class Fault:
    kind: str
    """missing, altered or orphaned."""
    name: str
    """Within the media."""


def check() -> Iterator[tuple[Owner | None, list[Fault] | None]]:
    """Each folder's owner and faults, which are None if it is being written to. Safe while the site runs."""
    for owner in owners():
        faults = _faults_now(owner)
        # Work that began and ended during the first look is not a fault.
        yield owner, faults and _faults_now(owner)
    for shelf, model in (("students", Student), ("takes", Take)):
        for name in storage.folders_on(shelf):
            if not (_is_id(name) and model._base_manager.filter(pk=name).exists()):
                yield None, [Fault("orphaned", f"{shelf}/{name}")]


def _faults_now(owner: Owner) -> list[Fault] | None:
    with storage.visit():
        if not (now := at_rest(owner)):
            return None
        if {kept.key for kept in kept_by(now)} - digests_of(now).keys():
            seal(now)
        faults = {Fault(kind, f"{name_of(now)}/{name}") for kind, name in _faults(now)}
        return sorted(faults) if at_rest(now) else None


def _faults(owner: Owner) -> Iterator[tuple[str, str]]:
    sealed, wanted = digests_of(owner), kept_by(owner)
    for kept in wanted:
        if kept.must_exist and not kept.path.exists():
            yield "missing", name_in(owner, kept.path)
            continue
        for name, (size_bytes, sha256) in sealed.get(kept.key, {}).items():
            path = owner.folder / name
            try:
                is_longer = path.stat().st_size > size_bytes and not kept.grows
                if is_longer or digest(path, size_bytes) != sha256:
                    yield "altered", name
            except FileNotFoundError:
                yield "missing", name
    named = {kept.path for kept in wanted}
    for path in files_under(owner.folder):
        if named.isdisjoint([path, *path.parents]) and not any(map(path.match, CACHES)):
            yield "orphaned", name_in(owner, path)


def _is_id(name: str) -> bool:
    try:
        return str(UUID(name)) == name
    except ValueError:
        return False
