"""What Runner relies on in submitit and in Hydra's launcher, with shell scripts in place of Slurm."""

import os
import re
import signal
import subprocess
from pathlib import Path
from unittest import mock

import hydra
import pytest
from filelock import FileLock

from runner.config import compose
from runner.config.locations import CONF
from runner.errors import InputError
from runner.workflows.sweep import cluster, cluster_job
from tests.servers import wait_until
from tests.support import child_environ

pytestmark = pytest.mark.slow

pytest.importorskip("submitit")

SWEEP = ["-m", "hydra/launcher=slurm", "hydra.sweep.dir=sweep"]
COMMANDS = {
    "sbatch": 'cp "$1" submitted.sh; [ -e refuse ] && exit 1; echo "Submitted batch job 7"',
    # Its arguments are: --unbuffered --output FILE --error FILE COMMAND...
    "srun": 'log=$(echo "$5" | sed "s/%j/7/g; s/%t/0/"); shift 5; echo $$ > pid; exec "$@" 2> "$log"',
    "scontrol": 'echo "$@" > scontrol.txt',
}


@pytest.fixture(autouse=True)
def _fake_slurm(tmp_path, monkeypatch):
    for name, script in COMMANDS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


def submit(*overrides):
    plan = compose.plan([*SWEEP, *overrides])
    return plan, cluster._submit(plan, plan.jobs, uploads_itself=False)


def test_every_launcher_key_gives_the_script_that_hydras_launcher_gives(monkeypatch):
    from hydra_plugins.hydra_submitit_launcher.config import SlurmQueueConf

    values = {
        "submitit_folder": "${hydra.sweep.dir}/logs/%j",
        "name": "${model.name}",
        "stderr_to_stdout": "true",
        "setup": "['module load cuda']",
        "additional_parameters": "{exclusive:false}",
    }
    keys = [key for key in vars(SlurmQueueConf()) if key != "_target_"]
    overrides = [f"hydra.launcher.{key}={values.get(key, number)}" for number, key in enumerate(keys, 2)]
    overrides += ["+hydra.launcher.mail_type=END", "+hydra.sweep.mode='750'", "seed=1,2"]
    submit(*overrides)
    ours, mode = Path("submitted.sh").read_text(), Path("sweep").stat().st_mode & 0o777
    Path("submitted.sh").unlink()

    Path("refuse").touch()  # Otherwise Hydra's launcher would wait for the jobs.
    monkeypatch.setattr("sys.argv", ["hydra", *SWEEP, *overrides])
    with pytest.raises(SystemExit):
        hydra.main(str(CONF), "config", version_base="1.3")(print)()
    assert ours == Path("submitted.sh").read_text() and "--job-name=caffenet" in ours
    assert mode == 0o750


def test_an_unknown_launcher_key_is_bad_input():
    with pytest.raises(InputError, match="Unknown argument 'typo'"):
        submit("+hydra.launcher.typo=1")


@pytest.mark.parametrize("requeues", [0, 1])
def test_a_job_at_its_time_limit_is_requeued_if_allowed_and_otherwise_is_a_timeout(requeues):
    # submitit takes its signal for the time limit, and not for preemption, in a job's last ten minutes.
    plan, (handle,) = submit("hydra.launcher.timeout_min=5", f"hydra.launcher.max_num_timeout={requeues}")
    (job,) = plan.jobs
    with FileLock(job.folder / ".job.lock"):  # The job waits for this lock, and so measures nothing.
        script = subprocess.Popen(["bash", "submitted.sh"], env=child_environ(SLURM_JOB_ID="7"))
        wait_until(lambda: Path("pid").exists() and Path("pid").read_text())
        pid = int(Path("pid").read_text())
        wait_until(lambda: handles_signal(pid, signal.SIGUSR2))
        os.kill(pid, signal.SIGUSR2)
        script.wait(60)
    assert Path("scontrol.txt").exists() == bool(requeues) != handle.paths.result_pickle.exists()
    if not requeues:
        cluster._collect(job, handle, plan, recorder := mock.Mock(), cancelled=False)
        assert recorder.record.call_args.args[1].status == "timeout"
        assert "timed-out" in handle.paths.stderr.read_text()


def handles_signal(pid, number):
    mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(mask, 16) >> (number - 1) & 1


def test_an_error_on_the_node_comes_back_without_its_password(monkeypatch):
    monkeypatch.setattr(cluster_job, "run", mock.Mock(side_effect=OSError("no http://me:hunter2@host")))
    assert cluster_job.NodeTask(Path(), None)() == "no http://me:***@host"


def test_a_job_that_did_not_inherit_its_variables_does_not_run_without_them():
    _, (handle,) = submit("+hydra.job.env_set.X=1")
    assert "env_set or a secret did not reach the node" in handle.submission().function()
