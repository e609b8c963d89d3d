"""Ranks over NCCL, a pool of cards, and the lock on a card."""

import pytest
import torch

from runner.runtime.devices.availability import visible_gpus
from runner.runtime.hardware.inventory import installed_gpus
from tests.gpu.support import RESNET
from tests.simulated_gpu.settings import is_simulated
from tests.support import TINY, command, measured, results_in

pytestmark = pytest.mark.gpu


@pytest.fixture
def two_cards(request, other_processes_allowed):
    if is_simulated():
        request.getfixturevalue("card").set(cards=2)
    elif torch.cuda.device_count() < 2:
        pytest.skip("this needs two GPUs")


@pytest.mark.real_gpu("NCCL")
@pytest.mark.usefixtures("ready_store")
def test_two_ranks_share_the_batch_over_nccl(tmp_path, two_cards):
    done = command(
        tmp_path, *TINY, "gpu=[0,1]", "+model.args.norm=true", "benchmark.images=1001", "budget_s=2"
    )
    assert done.returncode == 0, done.stderr
    (result,) = results_in(tmp_path)
    assert (result["environment"]["backend"], result["metrics"]["test/images"]) == ("nccl", 1001)
    assert [row["device"][:6] for row in result["tables"]["train_ranks"]] == ["cuda:0", "cuda:1"]


@pytest.mark.usefixtures("ready_store")
def test_a_pool_uses_both_cards(tmp_path, two_cards):
    assert command(tmp_path, "-m", *TINY, "benchmark=train", "seed=1,2,3", "gpu_pool=[0,1]").returncode == 0
    assert len({result["environment"]["gpu"]["uuid"] for result in results_in(tmp_path)}) == 2


def test_a_card_is_known_by_uuid_for_its_lock_and_by_name_for_resume():
    cards = visible_gpus()
    assert len({card["uuid"] for card in cards}) == torch.cuda.device_count()
    assert cards[0]["name"].partition(" MIG")[0] in installed_gpus()


def test_batch_norm_folds_on_the_card(tmp_path):
    found = measured(
        tmp_path,
        *RESNET,
        "benchmark=latency",
        "benchmark.iterations=3",
        "model.input_size=[3,64,64]",
        "fold_batch_norm=true",
        "channels_last=true",
        "cuda_graphs=true",
    )
    assert found.metrics["model/folded_layers"] == 20
