"""Scripts whose loop is a library's, and scripts with several ranks."""

import sys

import pytest

from tests.scripts.support import HEAD, MODEL, UNTIMED, line_of, timed, write

pytestmark = pytest.mark.slow

LIGHTNING = """
import lightning
class Net(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(8, 2)
    def training_step(self, batch, index):
        time.sleep(0.06)  # planted
        return F.cross_entropy(self.layer(batch[0]), batch[1])
    def validation_step(self, batch, index):
        self.layer(batch[0])
    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())
def loader(size, batch):
    return DataLoader(TensorDataset(torch.randn(size, 8), torch.randint(2, (size,))), batch)
trainer = lightning.Trainer(max_epochs=4, accumulate_grad_batches=2, accelerator="cpu", logger=False)
trainer.fit(Net(), loader(24, 4), loader(10, 5))
"""
TRAINER = """
from transformers import Trainer, TrainingArguments
class Net(nn.Linear):
    def forward(self, x, labels):
        return {"loss": F.cross_entropy(super().forward(x), labels)}
items = [{"x": torch.randn(8), "labels": index % 2} for index in range(24)]
arguments = TrainingArguments(
    "out", per_device_train_batch_size=4, gradient_accumulation_steps=2, num_train_epochs=4,
    eval_strategy="epoch", save_strategy="epoch", use_cpu=True,
)
Trainer(Net(8, 2), arguments, train_dataset=items, eval_dataset=items[:10]).train()
"""


def test_lightning(tmp_path):
    import lightning  # noqa: F401  Each start of the script then finds it imported.

    write(tmp_path, HEAD, LIGHTNING)
    found = timed(tmp_path, "benchmark.profile=true")
    assert (found.metrics["script/steps"], found.metrics["script/samples_per_step"]) == (12 - UNTIMED, 8)
    assert found.metrics["script/period_steps"] == 3 and found.environment["accumulate"] == 2
    assert found.metrics["script/evaluation_share"] > 0 and found.metrics["script/saving_share"] > 0
    # Lightning runs the whole step inside the optimizer's closure.
    top = found.tables["hotspots"][0]
    assert top["line"] == line_of(tmp_path, "planted") and top["part"] == "other"
    assert not (tmp_path / "checkpoints").exists()


def test_the_trainer_of_transformers(tmp_path):
    write(tmp_path, HEAD, TRAINER)
    found = timed(tmp_path)
    assert (found.metrics["script/steps"], found.metrics["script/samples_per_step"]) == (12 - UNTIMED, 8)
    assert found.model["optimizer"] == "AdamW" and not (tmp_path / "out").exists()


def test_under_torchrun_the_samples_are_those_of_all_ranks(tmp_path):
    ranks = """
        torch.distributed.init_process_group("gloo")
        model = nn.parallel.DistributedDataParallel(model)
        loader = DataLoader(data, 4, sampler=torch.utils.data.DistributedSampler(data))
        while True:
            for x, y in loader:
                train_step(x, y)
    """
    write(tmp_path, MODEL, ranks)
    words = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2", "train.py"]
    found = timed(tmp_path, "budget_s=0.1", words=words)
    assert found.metrics["script/samples_per_step"] == 8 and found.model["name"] == "Sequential"
    assert (found.environment["world_size"], found.environment["backend"]) == (2, "gloo")
