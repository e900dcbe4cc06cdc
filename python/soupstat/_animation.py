"""A run as a looping GIF."""

import base64
import bisect

from ._keywords import Path, file_path, plain_signature

# A notebook stores what it shows, as text that is a third longer. This many bytes stay under 2 MB.
_MOST_BYTES_SHOWN = 1_400_000
# The bytes that start a frame of a GIF, and that end the file.
_FRAME, _END = b",", b";"


class Animation:
    """A looping GIF of one run, as `Results.animate` returns it.

    It plays when it is the last value of a notebook cell, and `save` writes it to a file. Unless
    `animate` was given `generations`, the notebook shows only as many frames as fit in 2 MB.
    """

    def __init__(self, gif: bytes, shows_all: bool = False) -> None:
        """Internal. Call `Results.animate` to get an animation."""
        self._gif = gif
        self._shows_all = shows_all

    @plain_signature
    def save(self, file: Path) -> None:
        """Write the animation to a file, with all its frames.

        Parameters
        ----------
        file : str or path
            A name that ends in ".gif". An existing file is overwritten.
        """
        file_path(file, "an animation is a GIF", ".gif").write_bytes(self._gif)

    def __repr__(self) -> str:
        return f"<soupstat.Animation: a GIF of {len(self._gif):,} bytes>"

    def _repr_html_(self) -> str:
        if self._shows_all or len(self._gif) <= _MOST_BYTES_SHOWN:
            return _picture(self._gif)
        ends = _ends_of_frames(self._gif)
        shown = bisect.bisect(ends, _MOST_BYTES_SHOWN)
        picture = _picture(self._gif[: ends[shown - 1]] + _END) if shown else ""
        return (
            f"{picture}<p>To keep the notebook small, this shows the first {shown:,} of "
            f"{len(ends):,} frames. <code>.save()</code> writes them all, and with "
            "<code>generations=</code> all that you ask for are shown.</p>"
        )


def _picture(gif: bytes) -> str:
    source = f"data:image/gif;base64,{base64.b64encode(gif).decode()}"
    return f'<img src="{source}" alt="One run, generation by generation">'


def _ends_of_frames(gif: bytes) -> list[int]:
    """The offset after each frame of a GIF whose frames share one table of colours."""
    ends = []
    # The header has 13 bytes, and its flags give the length of the table that follows.
    place = 13 + 3 * (2 << (gif[10] & 7))
    while (kind := gif[place : place + 1]) != _END:
        # A frame has a header of 11 bytes, and any other block one of 2. Then come pieces of data,
        # each after its length, up to a length of 0.
        place += 11 if kind == _FRAME else 2
        while gif[place]:
            place += 1 + gif[place]
        place += 1
        if kind == _FRAME:
            ends.append(place)
    return ends
