"""Parse each YAML text once. Hydra reads the same few files several times whenever it composes."""

import io
import pickle

from omegaconf import OmegaConf

_parsed = {}


def install():
    load = OmegaConf.load

    def cached(file):
        if not isinstance(file, io.TextIOBase):
            return load(file)
        text = file.read()
        if text not in _parsed:
            file.seek(0)
            _parsed[text] = pickle.dumps(load(file))
        return pickle.loads(_parsed[text])

    OmegaConf.load = staticmethod(cached)
