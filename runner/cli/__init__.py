"""The command line: subcommands, and the exit status."""

import pkgutil
import sys

from runner import masking
from runner.errors import InputError, suggest
from runner.formats import fitted, printable_lines

COMMANDS = {
    "list": ("listing", "show the models, datasets, benchmarks, shape sets and experiments"),
    "ui": ("ui", "open the runs in MLflow's UI, on localhost"),
    "sync": ("sync", "upload results that MLflow has not received"),
    "ab": ("ab", "measure two configurations against each other"),
    "bisect": ("bisect", "find the commit that made it slower"),
    "tune": ("tune", "find the fastest setting, and write it as an experiment"),
    "compare": ("compare", "compare stored results, and optionally fail on a slowdown"),
    "report": ("report", "write results as an HTML page, CSV or Markdown"),
    "pack": ("pack", "pack images into an LMDB"),
}
RUN_SCRIPTS = ("ab", "bisect", "tune")

HELP = """\
Time a neural network from YAML, on GPU or CPU, into MLflow.

  python -m runner [KEY=VALUE ...]            one run
  python -m runner -m KEY=A,B [...]           a sweep over every combination
  python -m runner [...] -- python train.py   your own script; also with -m, ab, bisect and tune
  python -m runner COMMAND [--help]

Commands:
{commands}

Main keys, default first:
  model=caffenet|vgg16_ssd|torchvision|timm|transformers|custom|exported|onnx|caffe|...
  dataset=synthetic|folder|list|lmdb|voc|coco|custom
  benchmark=standard|train|test|latency|generate|layers|memory|operators|loader|script
  gpu=auto|cpu|INDEX|[0,1]   batch_size=auto|max|N   precision=fp32|tf32|fp16|bf16
  engine=torch|onnxruntime|openvino   quantize=null|int8|int4
  channels_last=false   compile=false   cuda_graphs=false   cudnn.enabled=true
  weights_dtype=fp32|bf16|fp16   model.optimizer.name=sgd|adamw|...
  accumulate=1   checkpointing=false   sharding=null|fsdp
  ref=null|REVISION   python=null|INTERPRETER
  budget_s=30|null   repeats=1   experiment=NAME   tracking.uri=URI

For sweeps, and resume also for ab, bisect and tune:
  resume=false|true|retry   fail_fast=false   gpu_pool=[0,1]   hydra/launcher=slurm

Options:
  --cfg job            print every key's value and stop
  --config-dir DIR     also take models, shape sets and experiments from DIR
  --version            print Runner's version and stop

Exit status: 0 done, 1 a run, saving it or a --fail-above check failed, 2 bad input,
125 a --fail-above check could not decide, 130 interrupted."""


def main(argv: list[str]) -> int:
    try:
        return _dispatch(argv)
    except InputError as error:
        print(fitted(f"error: {printable_lines(masking.masked(str(error)))}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


def _dispatch(argv: list[str]) -> int:
    if "--" in argv and (argv[0] in RUN_SCRIPTS or argv[0] not in COMMANDS):
        from runner.config import script_command

        argv = script_command.expanded(argv)
    if argv and argv[0] in COMMANDS:
        return pkgutil.resolve_name(f"{__name__}.{COMMANDS[argv[0]][0]}:main")(argv[1:])
    if "--help" in argv or "-h" in argv or argv == ["help"]:
        print(HELP.format(commands="\n".join(f"  {name:<9}{text}" for name, (_, text) in COMMANDS.items())))
        return 0
    if "--version" in argv or argv == ["version"]:
        from importlib import metadata

        print(f"Runner {metadata.version('runner')}")
        return 0
    if argv and argv[0].isidentifier():
        hint = suggest(argv[0], COMMANDS) or " Settings are KEY=VALUE; see --help."
        raise InputError(f"There is no command {argv[0]}.{hint}")

    from runner.workers import server_process

    with server_process.spare():
        return _run(argv)


def _run(argv: list[str]) -> int:
    from runner.workflows import planning

    plan = planning.plan(argv)
    if plan is None:
        return 0

    from runner.workflows import run

    outcome = run.execute(plan)
    if outcome.interrupted:
        return 130
    if outcome.refusal:
        raise InputError(outcome.refusal)
    failed = any(result.status not in ("ok", "skipped") for result in outcome.results)
    return int(failed or bool(outcome.unsaved))
