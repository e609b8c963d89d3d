# CaffeNet's 2 LRN layers, each in Runner's implementation and in torch.nn's.
common: {operator: lrn, size: 5, alpha: 1.0e-4, beta: 0.75, k: 1.0}
cases:
  - {name: norm1, input: [96, 27, 27], implementation: runner, layers: [norm1]}
  - {name: norm1_torch, input: [96, 27, 27], implementation: torch, layers: [norm1]}
  - {name: norm2, input: [256, 13, 13], implementation: runner, layers: [norm2]}
  - {name: norm2_torch, input: [256, 13, 13], implementation: torch, layers: [norm2]}
