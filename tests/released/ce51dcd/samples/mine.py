"""A user's model, which is faster in channels_last."""

import time

from torch import nn


class Net(nn.Sequential):
    def __init__(self):
        layers = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, 2)
        super().__init__(*layers)

    def forward(self, x):
        time.sleep(0.03 if x.is_contiguous() else 0.005)
        return super().forward(x)
