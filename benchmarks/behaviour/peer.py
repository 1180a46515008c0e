"""CLaP on series tables. `behaviour_speed.py` runs this in claspy's own environment."""

import json
import sys
import time

import numpy as np
from claspy.state_detection import AgglomerativeCLaPDetection

tables = [np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:] for path in sys.argv[1:]]
found = []
# The first run compiles its kernels.
for values in [min(tables, key=len), *tables]:
    start_s = time.process_time()
    states = AgglomerativeCLaPDetection(n_jobs=1).fit_predict(values)
    found.append({"cpu_s": time.process_time() - start_s, "states": states.tolist()})
print(json.dumps(found))
