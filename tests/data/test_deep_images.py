import numpy as np
import pytest

from runner.data.images.decode import open_image
from runner.data.sources.source import BadImage
from tests.data.support import encoded

RAMP = np.arange(256).reshape(16, 16)


@pytest.mark.parametrize(
    ("dtype", "white"),
    [
        ("float32", 1),
        ("float32", 255),
        ("float32", 65535),
        ("int32", 255),
        ("int32", 65535),
        ("uint16", 65535),
    ],
)
def test_a_deep_tiff_keeps_its_greys(dtype, white):
    file = encoded((RAMP * white / 255).astype(dtype), "TIFF")
    np.testing.assert_array_equal(open_image(file, grey=True), RAMP)


@pytest.mark.parametrize("values", [RAMP * 1e6, RAMP - 1000.0, RAMP * np.nan])
def test_a_tiff_with_no_usual_range_is_refused(values):
    with pytest.raises(BadImage, match="its values run from"):
        open_image(encoded(values.astype("float32"), "TIFF"), grey=True)
