"""A run as a looping GIF."""

import base64
import pathlib

from ._keywords import Path, path, plain_signature


class Animation:
    """A looping GIF of one run, as `Results.animate` returns it.

    It plays when it is the last value of a notebook cell, and `save` writes it to a file.
    """

    def __init__(self, gif: bytes) -> None:
        """Internal. Call `Results.animate` to get an animation."""
        self._gif = gif

    @plain_signature
    def save(self, file: Path) -> None:
        """Write the animation to a file.

        Parameters
        ----------
        file : str or path
            A name that ends in ".gif". An existing file is overwritten.
        """
        place = pathlib.Path(path("file", file))
        if place.suffix.lower() != ".gif":
            raise ValueError(f"an animation is a GIF, so {place.name} must end in .gif")
        place.write_bytes(self._gif)

    def __repr__(self) -> str:
        return f"<soupstat.Animation: a GIF of {len(self._gif):,} bytes>"

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{base64.b64encode(self._gif).decode()}"
        return f'<img src="{source}" alt="One run, generation by generation">'
