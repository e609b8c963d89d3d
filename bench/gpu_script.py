"""A plain training script for the `script` step of `make gpu`. It imports nothing of Runner's."""

import argparse
import itertools

import torch
import torchvision
from torch.utils.data import DataLoader, TensorDataset

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--batch-size", type=int, default=64)
parser.add_argument("--side", type=int, default=224)
options = parser.parse_args()

count = 8 * options.batch_size
data = TensorDataset(torch.rand(count, 3, options.side, options.side), torch.randint(1000, (count,)))
loader = DataLoader(data, options.batch_size, shuffle=True)
model = torchvision.models.resnet18().cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for epoch in itertools.count():
    for images, labels in loader:
        loss = torch.nn.functional.cross_entropy(model(images.cuda()), labels.cuda())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        print(epoch, loss.item())
