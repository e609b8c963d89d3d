"""Keep passwords and tokens out of everything that is saved, printed or uploaded.

`names.py` says which keys hold a secret, `text.py` finds secrets in text and `trees.py` in a config, and
`known.py` removes a config's secrets wherever else they appear. docs/results.md has the rules.
"""

from runner.masking.known import Secrets
from runner.masking.text import MASK, masked, masked_command, masked_override, masked_value
from runner.masking.trees import masked_tree

__all__ = ["MASK", "Secrets", "masked", "masked_command", "masked_override", "masked_tree", "masked_value"]
