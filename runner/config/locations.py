"""Where the built-in config and the outputs are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"
"""The built-in config folder. It is inside the package in a wheel, and beside the package in a checkout."""

OUTPUTS = Path("outputs")
"""Relative to the working directory."""
