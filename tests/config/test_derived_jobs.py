"""A job that is derived from another is the one that Hydra would have composed."""

import pytest

from runner.config import compose
from runner.config.job_config import JobConfig
from runner.errors import InputError

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("sweep", "derived"),
    [
        ("seed=1,2 precision=fp32,bf16 channels_last=false,true", 7),
        ("model=caffenet,yolov2 model.protocol.batch_size=2,4", 2),
        ("model=custom model.target=a.b +model.args.x=1,null,'a,b',[1,2] +hydra.job.env_set.A=b", 3),
        ("model=custom model.target=a.b +model.args.x={a:1},{b:2}", 0),
        ("benchmark=operators benchmark.tier=precommit,nightly", 1),
        ("seed=1,2 +hydra.job.env_set.A=x${hydra.job.num}", 0),
        ("seed=1,2 hydra.sweep.subdir=s${seed}", 0),
        ("seed=1,2 model=custom model.target=a.b +model.args.x=${hydra:job.num}", 0),
    ],
)
def test_derived_jobs_equal_composed_ones(monkeypatch, sweep, derived):
    arguments, made, real = ["-m", *sweep.split(), "hydra.sweep.dir=runs"], [], JobConfig.derived
    monkeypatch.setattr(JobConfig, "derived", lambda *given: made.append(real(*given)) or made[-1])
    quick = compose.plan(arguments).jobs
    monkeypatch.setattr(JobConfig, "derived", lambda *given: None)
    assert quick == compose.plan(arguments).jobs and sum(map(bool, made)) == derived


def test_a_bad_value_in_the_last_job_is_refused():
    with pytest.raises(InputError, match="batch_size=0"):
        compose.plan(["-m", "seed=range(20)", "batch_size=4,0"])
