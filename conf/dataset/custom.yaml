# Your own torch Dataset: dataset.target=package.module.factory.
kind: custom
target: ???
args: {}
workers: auto # `auto` is the run's number of CPU threads. 0 loads in the calling thread.
prefetch: 2 # Batches to prefetch for each worker.
