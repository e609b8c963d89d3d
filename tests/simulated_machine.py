"""A made-up machine on which two sides with known costs take turns, for the real alternating loop."""

import math

import numpy as np

from runner.workers.messages import Reply
from tests.fakes import Time


class Machine:
    """Its speed wanders and trends, its noise is correlated and spiky, and each process has its own luck."""

    def __init__(self, seed, noise=0.05, luck=0.01, busy=lambda now: False):
        self.random, self.time = np.random.default_rng(seed), Time()
        self.noise, self.luck, self.busy = noise, luck, busy

    def pair(self, a, b):
        """Two fresh processes, whose steps take `a` and `b` seconds."""
        return SimulatedPair(self, np.array([a, b]) * np.exp(self.random.normal(0, self.luck, 2)))


class SimulatedPair:
    min_turns, turns_are_alike = 4, True
    slower_after = math.inf
    """After so many steps, the second side takes twice as long."""

    def __init__(self, machine, seconds):
        self.machine, self.seconds, self.step_seconds, self.first = machine, seconds, max(seconds), 0
        self.level, self.trend = machine.random.normal(0, [0.2, machine.noise / 25])
        self.correlated, self.steps_of_b = 0.0, 0

    def time_turn(self, block):
        replies = {side: self.block(side, block) for side in (self.first, 1 - self.first)}
        self.first = 1 - self.first
        return replies[0], replies[1]

    def block(self, side, block):
        machine, random, noise = self.machine, self.machine.random, self.machine.noise
        self.level = min(max(self.level + random.normal(self.trend, noise / 5), -0.7), 0.7)
        self.correlated = 0.7 * self.correlated + random.normal(0, noise)
        spike = random.exponential(0.1) if random.random() < noise else 0.0
        # Other work slows the sides unequally, so alternating alone would not cancel it.
        slowdown = 2 + 3 * side if machine.busy(machine.time()) else 1
        slowdown *= 1 + random.exponential(1) if random.random() < noise else 1  # A moment of other work.
        step = self.seconds[side] * math.exp(self.level + self.correlated + spike) * slowdown
        steps = max(round(block.at_least_s / self.seconds[side]), 1)
        self.steps_of_b += steps if side else 0
        step *= 2 if side and self.steps_of_b > self.slower_after else 1
        machine.time.spend(steps * step)
        return Reply(step, contended_share=1 - 1 / slowdown, step_seconds=step, steps=steps)
