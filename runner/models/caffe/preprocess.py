"""How images are prepared for an imported network."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from runner.errors import InputError
from runner.inputs import Preprocess, Task
from runner.models.caffe.caffemodel import blob_tensor, read_message
from runner.models.caffe.input_blobs import InputBlob, stored_size, transform
from runner.models.caffe.schema import enum_name

IMAGENET_BGR_MEAN = (104.0, 117.0, 123.0)


def preprocessing(
    image: InputBlob,
    task: Task,
    mean: Sequence[float] | None = None,
    scale: float | None = None,
    bgr: bool = True,
) -> tuple[Preprocess, list[str]]:
    """Return the preprocessing that transform_param describes, and notes on any assumptions made.

    `mean` and `scale` override the file's values.
    """
    options, size = transform(image.layer), image.shape[1:]
    channels, notes = size[0], []
    mean = mean or list(options.mean_value)
    mean_size = None
    if not mean and options.mean_file:
        mean, mean_size = _mean_file(options.mean_file, image.layer.path.parent)
        if mean:
            notes.append("The mean image is applied as one mean for each channel.")
    deploy = image.layer.type in ("Input", "DummyData") and not options.ListFields()
    if not mean and (deploy or options.mean_file):
        usual = IMAGENET_BGR_MEAN if bgr else IMAGENET_BGR_MEAN[::-1]
        mean = usual if channels == 3 else [IMAGENET_BGR_MEAN[1]]
        cause = (
            "The file gives no preprocessing"
            if deploy
            else f"The mean file {options.mean_file} was not found"
        )
        notes.append(
            f"{cause}: a mean of {', '.join(f'{value:g}' for value in mean)} is assumed. "
            "If accuracy matters, set model.mean and model.scale."
        )
    mean = mean or [0.0]
    if len(mean) not in (1, channels):
        raise InputError(f"The input has {channels} channels but {len(mean)} means. Set model.mean to fit.")
    scale = scale or options.scale
    if not scale > 0:
        raise image.layer.error("its scale must be positive. Set model.scale.")
    if enum_name(options.resize_param, "resize_mode") != "WARP":
        notes.append(
            f"Images are stretched, where the file says {enum_name(options.resize_param, 'resize_mode')}."
        )

    crop = (size[-2], size[-1]) if len(size) > 2 else (1, size[-1])
    stored = stored_size(image.layer) or mean_size
    if stored is None:
        # Caffe's ImageNet classifiers crop from 256x256.
        stored = (256, 256) if task.kind == "classification" and crop in ((224, 224), (227, 227)) else crop
    if task.kind == "detection" or stored[0] < crop[0] or stored[1] < crop[1]:
        stored = crop
    means = tuple(mean) * (channels // len(mean))
    preprocess = Preprocess(size, "warp", stored, means, (1 / scale,) * channels, bgr and channels == 3)
    if task.kind != "detection" and crop == (options.crop_size,) * 2 and not stored_size(image.layer):
        # A Data layer's database was resized when it was made, so image files still need that resize.
        preprocess = replace(
            preprocess, crop_as_stored="always" if image.layer.type == "ImageData" else "lmdb"
        )
    return preprocess, notes


def _mean_file(name: str, folder: Path) -> tuple[list[float], tuple[int, int] | None]:
    """Return the mean image's per-channel means and its size.

    Look for the file in the working directory first, then in the prototxt's folder.
    """
    path = next(
        (path for path in (Path(name), folder / name, folder / Path(name).name) if path.is_file()), None
    )
    if path is None:
        return [], None
    blob = read_message(path, "Blob")
    try:
        picture = blob_tensor(blob)
        channels, height, width = picture.shape[-3:]
    except ValueError as error:
        raise InputError(f"{path} is not a mean image. Correct mean_file, or set model.mean.") from error
    return picture.reshape(channels, -1).mean(1).tolist(), (height, width)
