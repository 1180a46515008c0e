"""What stands in for a camera in the demo and in `camit agent --simulate`, which has no Django."""

from dataclasses import replace

from camit_site.demo import conductor, pianists
from vision.capture.feed import Feed, played


def simulated_camera() -> Feed:
    """It shows a pianist, or on a conducting page a conductor."""
    conducting = played(conductor.on_camera, simulated=True)
    return replace(played(pianists.on_camera, simulated=True), by_kind={"conducting": conducting})
