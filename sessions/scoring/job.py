"""The job that scores an upload, or a live take that was interrupted."""

from sessions.footage.importing import import_upload
from sessions.runs import lifecycle
from sessions.runs.claim import Claim
from sessions.scoring.analysis import Analysis
from vision.errors import CamitError

_IMPORT_SHARE = 0.65


def analyse(claim: Claim) -> None:
    take, imported = claim.take, 0.0
    if take.upload_name and take.upload_path.exists():
        imported = _IMPORT_SHARE
        import_upload(take, lambda done: claim.report(imported * done))
    if not take.recording_path.exists() or not take.recording_path.stat().st_size:
        raise CamitError("; ".join(["nothing was recorded", *take.recording_warnings]))
    analysis = Analysis(take)
    try:
        report = analysis.of_recording(lambda done: claim.report(imported + (1 - imported) * done))
        with claim.completing(options=report.summary["options"]):
            lifecycle.publish_results(take, analysis.folder, report)
    except Exception:
        analysis.discard()
        raise
