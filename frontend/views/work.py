"""How a page follows the background work that it waits for."""

from django.http import JsonResponse

from sessions.models import Run, Take


def stage_of(take: Take, run: Run | None) -> str:
    """Changes whenever the page would look different."""
    return f"{take.state} {run.job} {'active' if run.is_active else run.state}" if run else take.state


def stage_of_run(run: Run | None) -> str:
    """For a page that shows only the run, and what it has made."""
    return f"{run.pk} {run.job} {'active' if run.is_active else run.state}" if run else ""


def progress_answer(stage: str, run: Run | None) -> JsonResponse:
    """For `work.js`. A run that still waits for a worker has no progress."""
    share = run.progress if run and run.state == Run.State.RUNNING else None
    return JsonResponse({"stage": stage, "progress": share})


def making_answer(run: Run | None, is_ready: bool) -> JsonResponse:
    """For `download.js`, about a file that a run has to make."""
    state = {"active": run.is_active, "progress": run.progress, "error": run.error} if run else {}
    return JsonResponse({"active": False, **state, "ready": is_ready})
