import sys
from dataclasses import replace

import numpy as np
import pytest
from numba.extending import is_jitted

from vision.catalog import ANALYSES, warm_trimmer
from vision.io.drawing.shading import picture
from vision.io.packets.codec import Encoder, decode
from vision.simulate.piano.pianist import Passage, perform


def compiled():
    modules = [module for name, module in sys.modules.items() if name.startswith("vision.")]
    kernels = [each for module in modules for each in vars(module).values() if is_jitted(each)]
    return {(kernel.__name__, types) for kernel in kernels for types in kernel.signatures}


@pytest.mark.parametrize("kind", ["posture", "conducting"])
def test_no_kernel_is_left_to_compile_in_a_live_take(kind):
    [shot] = perform(1, [Passage(0.01, "correct", "low_wrists")])
    covered = replace(shot.frame, time_s=1.0, depth=np.zeros_like(shot.frame.depth))
    trim, analyser, encoder = warm_trimmer(kind), ANALYSES[kind].analyser(), Encoder()
    ready = compiled()
    for raw in (shot.frame, covered):
        analyser.feed(frame := decode(encoder.encode(trim(raw))))
        picture(frame)
    assert compiled() == ready
