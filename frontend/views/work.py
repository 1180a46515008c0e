"""How a page follows the background work that it waits for."""

from sessions.models import Run, Take


def stage_of(take: Take, run: Run | None) -> str:
    """Changes whenever the page would look different."""
    return f"{take.state} {run.job} {'active' if run.is_active else run.state}" if run else take.state
