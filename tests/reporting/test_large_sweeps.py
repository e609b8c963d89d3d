"""A sweep's table looks at each job a fixed number of times, however many there are."""

from unittest import mock

from runner.reporting import sweep_table
from runner.result import accuracy
from tests.support import make_result


def job(number):
    """It has reached `number` + 2 of 100 images, and got the first one alone right."""
    reached = number + 2
    metrics = {"test/images_per_s": 1.0, "test/images": reached, "test/top1": 1 / reached}
    metrics |= {"test/scored_images": reached, "test/set_images": 100}
    scored = {"test": "1".ljust(reached, "0").ljust(100, "-")}
    return make_result(metrics=metrics, scored=scored, config={"seed": number})


def test_the_accuracies_are_compared_once_and_on_the_common_images():
    with mock.patch.object(accuracy, "of", wraps=accuracy.of) as read:
        table = sweep_table.text_table([job(number) for number in range(60)])
    assert {row[-1].split()[0] for row in table.rows} == {"0.5000"} and read.call_count <= 2 * 60
