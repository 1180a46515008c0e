"""Each analysis's own options. These modules import nothing heavy, so that `--help` is quick.

Each has `PURPOSE`; `INPUTS`, by command; `add_analyse_arguments`; `analyse_options`, from the parsed
arguments to the keywords of `vision.analyse`; and `headline`. One that can be trained adds
`add_train_arguments` and `train_options`.
"""

from types import ModuleType

from camit_site.commands.kinds import behaviour, conducting, movement, posture

KINDS: dict[str, ModuleType] = {
    "posture": posture,
    "conducting": conducting,
    "movement": movement,
    "behaviour": behaviour,
}
