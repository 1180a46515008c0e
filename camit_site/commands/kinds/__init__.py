"""Each analysis's own options. These modules import nothing heavy, so that `--help` is quick.

Each has `PURPOSE`; `INPUTS`, by command; `add_analyse_arguments`; `trimmer_options` and `analyser_options`,
from the parsed arguments to the catalog's keywords; and `headline`. One that can be trained adds
`add_train_arguments`, `example_options` and `train_options`.
"""

from types import ModuleType

from camit_site.commands.kinds import behaviour, conducting, posture

KINDS: dict[str, ModuleType] = {
    "posture": posture,
    "conducting": conducting,
    "behaviour": behaviour,
}
