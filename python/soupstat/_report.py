"""A report, as one page of HTML."""

import html

from ._keywords import Path, file_path, plain_signature


class Report:
    """One page of HTML to hand in, as `Results.report` returns it.

    It shows itself when it is the last value of a notebook cell, and `save` writes it to a file.

    Attributes
    ----------
    html : str
        The whole page. It has no script, and loads nothing.
    """

    def __init__(self, page: str) -> None:
        """Internal. Call `Results.report` to get a report."""
        self.html = page

    @plain_signature
    def save(self, file: Path) -> None:
        """Write the page to a file. A browser can print that as a PDF.

        Parameters
        ----------
        file : str or path
            A name that ends in ".html". An existing file is overwritten.
        """
        file_path(file, "a report is a web page", ".html", ".htm").write_bytes(self.html.encode())

    def __repr__(self) -> str:
        return f"<soupstat.Report: a page of {len(self.html.encode()):,} bytes>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's style from changing that of the notebook.
        style = "width: 100%; height: 40em; border: 1px solid #ccc"
        page = html.escape(self.html)
        return f'<div><iframe title="Report" style="{style}" srcdoc="{page}"></iframe></div>'
