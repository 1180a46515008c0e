"""Finding the performers' heads and upper bodies, for the researcher to keep, move or remove."""

from dataclasses import replace
from itertools import count

from sessions.archive import plan
from sessions.archive.intake import picture_at
from sessions.archive.models import Video
from sessions.archive.results import frames_of
from sessions.runs.claim import Claim
from vision.movement import api as movement
from vision.movement.api import Box, Region

# The first frame may be black or a title, and any one frame may be a close-up.
_TRIED_SHARES = (0, 0.1, 0.5)
_TRIED_APART_S = 2


def propose(claim: Claim) -> None:
    """On the frame at the run's `time_s`, or else on whichever of a few frames shows the most."""
    video, asked_s = claim.take.video, claim.run.options.get("time_s")
    frames = frames_of(video)
    spread_s = [share * claim.take.duration_s // _TRIED_APART_S * _TRIED_APART_S for share in _TRIED_SHARES]
    tried_s = spread_s if asked_s is None else [asked_s]
    found: list[Region] = []
    for done, row in enumerate(sorted({frames.showing_at(time_s) for time_s in tried_s})):
        claim.report(done / len(tried_s))
        found = max(found, _on_frame(video, float(frames.times_s[row])), key=len)
    with claim.holding():
        video.refresh_from_db()
        regions = plan.regions_of(video)
        new = [region for region in found if not any(_is_same(region, other) for other in regions)]
        for region in new:
            regions.append(_named_apart(region, regions))
        with claim.completing(options={**claim.run.options, "found": len(found), "added": len(new)}):
            plan.save_regions(video, regions)


def _on_frame(video: Video, time_s: float) -> list[Region]:
    rgb = picture_at(video.playable_path, time_s)
    across, down = video.width / rgb.shape[1], video.height / rgb.shape[0]
    scaled = []
    for region in movement.propose_regions(rgb, time_s):
        x, y, w, h = region.boxes[time_s]
        box = Box(round(x * across), round(y * down), round(w * across), round(h * down))
        scaled.append(replace(region, boxes={time_s: box}))
    return scaled


def _is_same(proposed: Region, drawn: Region) -> bool:
    """Whether they share most of their area, which a head and its upper body do not."""
    ((time_s, a),) = proposed.boxes.items()
    b = plan.box_at(drawn, time_s)
    shared = Box(a.x - b.x, a.y - b.y, a.w, a.h).within((round(b.w), round(b.h)))
    return shared.w * shared.h > 0.5 * max(a.w * a.h, b.w * b.h)


def _named_apart(region: Region, others: list[Region]) -> Region:
    taken, stem = {other.name.casefold() for other in others}, region.name.rstrip("0123456789")
    if region.name not in taken:
        return region
    return replace(region, name=next(name for number in count(1) if (name := f"{stem}{number}") not in taken))
