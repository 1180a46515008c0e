"""MediaPipe Hands on every frame of a video. `landmarks.py` runs this in MediaPipe's own environment."""

import json
import sys
import time

import cv2
import mediapipe

cv2.setNumThreads(1)
video = cv2.VideoCapture(sys.argv[1], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
with mediapipe.solutions.hands.Hands() as hands:
    counts = []
    start_s = time.process_time()
    while (bgr := video.read()[1]) is not None:
        found = hands.process(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)).multi_hand_landmarks
        counts.append(len(found or []))
    print(json.dumps({"cpu_s": time.process_time() - start_s, "counts": counts}))
