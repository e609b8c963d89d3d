"""The rounds of a sweep's ranking, on a made-up machine."""

import math
from types import SimpleNamespace

import pytest

from runner.workers.messages import Reply
from runner.workers.warm_worker import BOTH_DO_NOT_FIT, CannotShare
from runner.workflows.resuming.journal import Heading, Journal
from runner.workflows.sweep import paired_timing
from runner.workflows.sweep.demands import Demands
from runner.workflows.sweep.paired_timing import Allowance, PairedTiming


@pytest.fixture
def timed(monkeypatch):
    def run(costs, allowance, busy=lambda now: False, fit_together=True, journal=None, lucky_start=None):
        machine = SimpleNamespace(now=0.0, alive=0, most_alive=0, starts=0)

        class Worker:
            script = None

            def __init__(self, job, *_, only):
                self.job, self.running, self.step_seconds = job, False, job.cost

            def start(self):
                self.running, machine.now, machine.alive = True, machine.now + 0.3, machine.alive + 1
                machine.most_alive = max(machine.most_alive, machine.alive)
                machine.starts += 1
                self.is_lucky = machine.starts == lucky_start

            def start_beside(self, other):
                if not fit_together:
                    raise CannotShare(BOTH_DO_NOT_FIT)
                self.start()

            def stop(self):
                self.running, machine.alive = False, machine.alive - self.running

            finish = stop

            def time(self, block):
                # Other work slows the jobs unequally, so alternating alone would not cancel it.
                slowdown = 2 + 100 * self.job.cost if busy(machine.now) else 1
                machine.now += slowdown * max(block.at_least_s, 0.02)
                return Reply(
                    slowdown * self.job.cost / (4 if self.is_lucky else 1),
                    contended_share=1 - 1 / slowdown,
                    step_seconds=self.job.cost,
                    kernel_share=0.0 if self.is_lucky else 0.5,
                )

        monkeypatch.setattr(paired_timing, "WarmWorker", Worker)
        jobs = [SimpleNamespace(name="", cost=cost, spec=SimpleNamespace(timeout_s=1)) for cost in costs]
        timing = PairedTiming(
            "test/images_per_s",
            jobs,
            [Demands(cost) for cost in costs],
            (None, None),
            allowance,
            str,
            lambda: machine.now,
        )
        timing.run(journal)
        return timing, [[math.exp(each.value) for each in row] for row in timing.rounds], machine

    return run


def test_pairs_wait_for_other_work_to_end_and_two_jobs_at_most_are_alive(timed):
    timing, rounds, machine = timed([0.01, 0.02, 0.03], Allowance(5, 40), lambda now: now % 7 < 4)
    assert rounds == [pytest.approx([1, 2, 3])] * 3 and not timing.is_contended
    assert (machine.most_alive, machine.alive) == (2, 0)
    rates = [figure.values["test/images_per_s"] for figure in timing.figures()]
    assert rates == pytest.approx([100, 50, 100 / 3])


def test_a_resumed_ranking_times_only_the_rounds_that_it_lacks(timed, tmp_path):
    def run():
        journal = Journal(tmp_path / "rounds", paired_timing.SavedRound, Heading([], {}), resuming=True)
        _, rounds, machine = timed([0.01, 0.02, 0.03], Allowance(40, 40), lambda now: False, journal=journal)
        return rounds, machine.now

    rounds, seconds = run()
    (tmp_path / "rounds").write_text("".join((tmp_path / "rounds").read_text().splitlines(True)[:-1]))
    assert len(rounds) == 3 and run() == (rounds, pytest.approx(seconds / 3, rel=0.1))


def test_a_machine_that_is_never_quiet_is_not_waited_for_without_end(timed):
    timing, _, machine = timed([0.01, 0.02], Allowance(5, 20), lambda now: True)
    assert timing.is_contended and machine.now <= 20


def test_a_round_that_ran_out_of_patience_does_not_spoil_the_quiet_ones(timed):
    timing, rounds, _ = timed([0.01, 0.02, 0.03], Allowance(5, 40), lambda now: now > 2)
    assert rounds == [pytest.approx([1, 2, 3])] and not timing.is_contended


def test_a_quiet_machine_keeps_to_the_planned_time(timed):
    _, rounds, machine = timed([0.01] * 6, Allowance(7, 40))
    assert len(rounds) == 2 and machine.now <= 7


def test_a_moment_of_other_work_now_and_then_does_not_lengthen_the_ranking(timed):
    _, rounds, _ = timed([0.01] * 60, Allowance(7, 400), lambda now: now % 2 < 0.1)
    assert len(rounds) == 1


def test_jobs_that_do_not_fit_together_alternate_whole_for_three_rounds(timed):
    timing, rounds, machine = timed([0.01, 0.02, 0.03], Allowance(0, 0), fit_together=False)
    assert rounds == [pytest.approx([1, 2, 3])] * 3
    assert machine.most_alive == 1 and set(timing.not_shared) == {1, 2}


@pytest.mark.parametrize(("lucky_start", "ratios"), [(None, [1]), (1, [4, 1, 1]), (2, [0.25, 1, 1])])
def test_a_process_that_is_spared_its_page_faults_brings_three_rounds(timed, lucky_start, ratios):
    _, rounds, _ = timed([0.01, 0.01], Allowance(0, 0), lucky_start=lucky_start)
    assert [row[1] for row in rounds] == pytest.approx(ratios)
