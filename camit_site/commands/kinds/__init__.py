"""Each analysis's own options. These modules import nothing heavy, so that `--help` is quick.

Each has `PURPOSE`; `INPUTS`, by command; `add_analyse_arguments`; `trimmer_options` and `analyser_options`,
from the parsed arguments to the catalog's keywords; and `headline`. One that can be trained adds
`add_train_arguments`, `example_options` and `train_options`. `analyser_options` finds the one input as
`args.input`. One that reads videos its own way has `video_reader`.
"""

from types import ModuleType

from camit_site.commands.kinds import behaviour, conducting, movement, posture

KINDS: dict[str, ModuleType] = {
    "posture": posture,
    "conducting": conducting,
    "movement": movement,
    "behaviour": behaviour,
}
