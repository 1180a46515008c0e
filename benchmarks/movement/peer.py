"""The Musical Gestures Toolbox's CPU time on one video. `speed.py` runs this with its Python.

PYTHON peer.py VIDEO qom|all|flow, with FFmpeg on the path
"""

import os
import sys

import cv2
import musicalgestures

cv2.setNumThreads(1)
video = musicalgestures.MgVideo(sys.argv[1])
# The toolbox does much of its work in FFmpeg processes.
before = sum(os.times()[:4])
if sys.argv[2] == "flow":
    video.flow.dense()
else:
    video.motiondata(motion_analysis=sys.argv[2])
print(f"\n{sum(os.times()[:4]) - before}")
