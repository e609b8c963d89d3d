"""A set of image files with annotated boxes."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image

from runner.data.sources.boxes import Annotation
from runner.data.sources.files import FileSource
from runner.data.sources.voc_frame import fit_to_image
from runner.errors import InputError


class AnnotatedFiles(FileSource):
    """A `Source` of image files that also holds their boxes. A subclass reads those from its format."""

    def __init__(self, folder: Path, names: Iterable[str], description: str) -> None:
        super().__init__(folder, ((name, 0) for name in names), labelled=False)
        self.description = description
        self.assumptions: list[str] = []
        """One for each image whose annotation does not fit it as it is."""

    def fitted(self, declared: Annotation, image: Path) -> Annotation:
        try:
            annotation, assumed = fit_to_image(declared, image)
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            if min(declared.width, declared.height) > 0:
                return declared  # The loader says what is wrong with the image, if the run reaches it.
            raise InputError(
                f"Cannot read {image}: {error}. Replace it or take it out of the split."
            ) from error
        self.assumptions += [f"{image.name} {assumed}"] if assumed else []
        return annotation
