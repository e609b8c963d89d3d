"""How work is split between ranks, and how their times become one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.harness import multi_rank
from runner.errors import InputError, Unsupported
from runner.result import RunWarning, Samples, Section
from runner.runtime.process_group import RankGroup
from runner.spec.rank_info import RankInfo
from tests.support import run_spec


def samples(seconds, items):
    return Samples(seconds, items, [], sum(seconds))


@given(st.integers(0, 10_000), st.integers(1, 64))
def test_shares_add_up_and_differ_by_one_at_most(total, ranks):
    shares = [RankGroup(RankInfo(rank, ranks)).share(total) for rank in range(ranks)]
    assert sum(shares) == total and max(shares) - min(shares) <= 1


@given(
    st.lists(st.lists(st.tuples(st.floats(0.001, 9), st.integers(1, 99)), min_size=1), min_size=1, max_size=5)
)
def test_the_total_is_every_image_in_the_slowest_rank_s_time(steps):
    ranks = [samples(*map(list, zip(*each, strict=True))) for each in steps]
    total = multi_rank.merge_samples(ranks, None)
    assert total.total_items == sum(each.total_items for each in ranks)
    assert total.total_seconds == max(each.total_seconds for each in ranks)
    assert len(total.items) == len(total.seconds)


def test_after_a_budget_a_fast_rank_s_lead_does_not_count():
    total = multi_rank.merge_samples([samples([1.0] * 6, [4] * 6), samples([3.0] * 2, [4] * 2)], 6.0)
    assert (total.total_items, total.total_seconds) == (16, 6.0)


def test_power_adds_up_memory_is_the_largest_and_another_rank_s_warning_is_kept():
    theirs = (
        {"train/peak_memory_mb": 9, "train/gpu_power_w": 200},
        [RunWarning("throttled", "t: hot.", "Cool it.")],
    )

    class Two:
        def gather(self, value):
            return [value, theirs]

    section = Section(
        {"train/peak_memory_mb": 5, "train/gpu_power_w": 100, "train/joules_per_image": 1, "train/images": 7}
    )
    multi_rank.merge_sections(Two(), section)
    assert section.metrics == {"train/peak_memory_mb": 9, "train/gpu_power_w": 300, "train/images": 7}
    assert [warning.message for warning in section.warnings] == ["Rank 1, t: hot."]


def test_each_rank_gets_its_own_gpu_or_the_run_is_refused():
    assert run_spec("gpu=[3,1]").gpus(4, 2) == (3, 1)
    assert run_spec("world_size=2").gpus(4, 2) == (0, 1)
    assert run_spec("world_size=2").gpus(0, 2) == run_spec("gpu=cpu").gpus(4, 1) == ()
    with pytest.raises(Unsupported, match="a GPU each"):
        run_spec("world_size=2").gpus(1, 2)
    with pytest.raises(InputError, match="0 to 1"):
        run_spec("gpu=[0,2]").gpus(2, 2)
