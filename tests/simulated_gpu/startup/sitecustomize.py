"""Python imports this as it starts. It replaces a library's CUDA kernels once that library is imported."""

import sys
from importlib.machinery import PathFinder

OPERATOR_NAMESPACES = {"torch": "aten", "torchvision": "torchvision"}


class _AfterImport:
    def find_spec(self, name, path, target=None):
        if name not in OPERATOR_NAMESPACES or not (spec := PathFinder.find_spec(name, path)):
            return None
        execute = spec.loader.exec_module

        def execute_and_replace(module):
            execute(module)
            from tests.simulated_gpu import kernels

            kernels.replace(OPERATOR_NAMESPACES[name])

        spec.loader.exec_module = execute_and_replace
        return spec


sys.meta_path.insert(0, _AfterImport())
