"""Checks that every link from the manual to a file or a heading of the project leads somewhere."""

import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def main() -> None:
    listed = subprocess.check_output(["git", "ls-files", "*.md", "*.ipynb"], cwd=PROJECT, text=True)
    links = [
        (page, link)
        for page in map(PROJECT.joinpath, listed.splitlines())
        for link in re.findall(r"\]\((?!https?:)([\w./#-]+)\)", prose(page))
    ]
    broken = []
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        is_heading = anchor and target.suffix == ".md"
        if not target.exists() or (is_heading and anchor not in anchors(target)):
            broken.append(f"{page.relative_to(PROJECT)}: {link}")
    assert links and not broken, "these links lead nowhere:\n" + "\n".join(broken)
    print(f"all {len(links)} links lead somewhere")


if __name__ == "__main__":
    main()
