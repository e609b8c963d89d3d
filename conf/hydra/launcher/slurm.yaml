# One Slurm job for each job of a sweep, with a GPU and its node to itself. Needs the `slurm` extra.
defaults:
  - submitit_slurm

timeout_min: 70 # Above timeout_s, so that Runner records a hang before Slurm ends it.
gpus_per_node: 1 # null on a cluster without GPUs.
cpus_per_task: 8
mem_gb: 32
partition: null
account: null
array_parallelism: 16
additional_parameters:
  exclusive: true # Another job on the node would change the times.
