"""`camit check`: which of the site's files are missing, altered, or nobody's."""

import argparse
from collections import Counter

from camit_site.commands.progress import progress_line
from camit_site.server import start
from vision.errors import CamitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    start.set_up_django()
    from camit_site.server import checks
    from sessions.keeping.checking import check
    from sessions.models import Take
    from students.models import Student

    checks.check_stored()
    counts: Counter[str] = Counter()
    folders = max(Take.objects.count() + Student.objects.count(), 1)
    try:
        with progress_line("Checking") as progress:
            for owner, faults in check():
                counts["in use" if faults is None else "faulty" if faults else "sound"] += 1
                progress(min(counts.total() / folders, 1))
                for fault in faults or ():
                    print(f"{fault.kind:9}{fault.name}{f'  ({owner.get_absolute_url()})' if owner else ''}")
    except OSError as error:
        raise CamitError(f"the media cannot be read: {error.strerror or error}") from error
    sound, faulty, in_use = counts["sound"], counts["faulty"], counts["in use"]
    print(f"Folders: {sound} sound, {faulty} faulty, {in_use} in use and not checked.")
    return int(bool(faulty))
