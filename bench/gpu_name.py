"""Print the first GPU's name, or exit with the reason that there is none.

`make gpu` runs this as a process of its own, so that its driver never holds the GPU.
"""

import sys

from runner.runtime.devices import availability

if __name__ == "__main__":
    if not (cards := availability.visible_gpus()):
        sys.exit(f"There is no GPU to test: {availability.why_no_gpu()}.")
    print(cards[0]["name"])
