"""A clock and a GPU's queue that do exactly as told. The simulated card never runs behind the host."""


class Time:
    def __init__(self, tick=0.0):
        """Each reading takes `tick` seconds."""
        self.now, self.tick = 0.0, tick

    def __call__(self):
        self.now += self.tick
        return self.now

    def spend(self, seconds):
        self.now += seconds


class Gpu:
    """A queue that runs behind the host: launching takes no time, and waiting moves the host's clock."""

    def __init__(self):
        self.host = Time()
        self.busy_until = 0.0
        self.idle = 0.0
        self.full_waits = 0
        self.events = 0

    def launch(self, seconds):
        self.idle += max(self.host() - self.busy_until, 0.0)
        self.busy_until = max(self.busy_until, self.host()) + seconds

    def synchronize(self):
        self.full_waits += 1
        self.host.now = max(self.host(), self.busy_until)

    def event(self):
        self.events += 1
        return _Event(self)


class _Event:
    def __init__(self, gpu):
        self.gpu = gpu

    def record(self, stream=None):
        self.at = max(self.gpu.busy_until, self.gpu.host())

    def synchronize(self):
        self.gpu.host.now = max(self.gpu.host(), self.at)

    def elapsed_time(self, end):
        if end.at > self.gpu.host():
            raise RuntimeError("Both events must be completed before calculating elapsed time.")
        return 1000 * (end.at - self.at)
