"""Compares whole population series with Golly's, for saved worlds and unusual pattern files.

Random rules of each family are compared too, in their series and in their spelling.
"""

import csv
import random
import subprocess
import tempfile
from pathlib import Path

GENERATIONS = 1201
# Golly emulates B0 rules by inverting the grid, so only the Rust tests check those rules.
WORLDS = [
    *(
        f"--rule {rule} --boundary {boundary} --size {size}"
        for rule in ("B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B1358/S0247")
        for boundary in ("dead", "torus")
        for size in ("100x100", "65x7", "301x130")
    ),
    *(
        f"--rule {rule} --boundary plane --size 20x20"
        for rule in ("B3/S23", "B36/S23", "B368/S245")
    ),
    "--boundary plane --size 300x200",
]
PATTERNS = ["diehard", "r_pentomino", "acorn", "gosper_gun", "block_switch_engine", "infinite"]

# Unusual files, for which Golly's reader is the only specification. On a small grid with dead
# edges, the series also shows whether the pattern was put in the same place.
FILES = [
    "#Life 1.06\n#R B3/S23:P31,20\n5 -6\n6 -6\n4 -5\n5 -5\n5 -4\n",
    "#Life 1.05\n#R B3/S23:P31,20\n#P -9 2\n.**\n**\n.*\n#P 4 -7\n***\n",
    "#Life 1.05\n#R23/36\n#P 0 0\n..***\n.*..*\n\n*...*\n*..*\n#P\n***\n",
    "#Life 1.05\n#R B234\n#P\n**\n**\n",
    "x = 0, y = 0, rule = B3/S23:P31,20\n4$7b2o$6b2o$7bo!\n",
    "x = 32, y = 7, rule = B3/S23:P31,20\n4$7b2o$6b2o$7bo!\n",
    "x = 9, y = 21, rule = B3/S23:P31,20\n4$7b2o$6b2o$7bo!\n",
    "x = 12, y = 7, rule = B3/S23:P31,20\n4$7b2o$6b2o$7bo!\n",
    "x = 3, y = 3, rule = B3/23\nb2x$yo$bx!\n",
    "#r23/36\nx = 3, y = 3\nb2o$2o$bo!\n",
]
# Golly's population counts every LifeHistory state but 0, dead ones included, so for this file the
# cells are compared instead.
HISTORY = "x = 5, y = 3, rule = LifeHistory\nB.AC$DEAB$2.AD!\n"

# The letters of the counts 0 to 4. A count n above 4 has the letters of 8 - n.
LETTERS = ["", "ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz"]
# Each family's suffix, its number of neighbours, and the share of its counts that get letters.
FAMILIES = [("", 8, 0.0), ("", 8, 0.3), ("", 8, 1.0), ("V", 4, 0.0), ("H", 6, 0.0)]
RULES_OF_A_FAMILY = 9
RULE_WORLDS = ["dead --size 70x33", "torus --size 33x70", "plane --size 12x9"]


def run(command: str, folder: Path) -> str:
    return subprocess.check_output(command.split(), cwd=folder, text=True)


def golly_series(file: str, generations: int, folder: Path) -> list[int]:
    lines = run(f"bgolly -m {generations - 1} -i 1 {file}", folder).replace(",", "").splitlines()
    return [int(line.split()[1]) for line in lines if line.split(":")[0].isdigit()]


def our_series(flags: str, generations: int, folder: Path) -> list[int]:
    run(f"soupstat {flags} --runs 1 --generations {generations} --out o --force -q", folder)
    with (folder / "o/populations.csv").open() as table:
        return [int(row["population"]) for row in csv.DictReader(table)]


def compare(run_flags: str, show_flags: str, generations: int, file: str, folder: Path) -> None:
    run(f"soupstat show {show_flags} --generations 1 --save {file}", folder)
    if our_series(run_flags, generations, folder) != golly_series(file, generations, folder):
        raise SystemExit(f"Golly disagrees on {run_flags}")


def compare_file(text: str, folder: Path) -> None:
    (folder / "odd.rle").write_text(text)
    if our_series("--pattern odd.rle --no-plot", 200, folder) != golly_series(
        "odd.rle", 200, folder
    ):
        raise SystemExit(f"Golly disagrees on this file:\n{text}")


def compare_history(folder: Path) -> None:
    (folder / "history.rle").write_text(HISTORY)
    run("bgolly -a RuleLoader -s /usr/share/golly/Rules/ -m 100 -o later.rle history.rle", folder)
    # Golly's states are translated to b and o here, so that soupstat's reading of LifeHistory is
    # not used on both sides of the comparison.
    runs = (folder / "later.rle").read_text().split("\n", 1)[1]
    (folder / "later.rle").write_text(runs.translate(str.maketrans(".ABCDE", "bobobo")))
    ours = run("soupstat show history.rle --start 100 --generations 1", folder)
    if ours != run("soupstat show later.rle --generations 1", folder):
        raise SystemExit("Golly disagrees on LifeHistory")


def random_rule(dice: random.Random, suffix: str, neighbours: int, lettered: float) -> str:
    """A rule without B0, with its letters in any order, and in the longer form or the shorter."""

    def with_letters(count: int) -> str:
        letters = LETTERS[min(count, 8 - count)]
        if not letters or dice.random() >= lettered:
            return str(count)
        chosen = dice.sample(letters, dice.randint(1, len(letters)))
        return f"{count}{dice.choice(['', '-'])}{''.join(chosen)}"

    def half(first: int) -> str:
        # With no count at all, a von Neumann or hexagonal rule might be spelled as a Life-like one.
        counts = dice.sample(range(first, neighbours + 1), dice.randint(1, neighbours - 1))
        return "".join(with_letters(count) for count in sorted(counts))

    birth, survival = half(1), half(0)
    forms = [f"B{birth}/S{survival}", f"b{birth}s{survival}", f"{survival}/{birth}"]
    return dice.choice(forms) + suffix


def compare_rule(rule: str, world: str, folder: Path) -> None:
    flags = f"--rule {rule} --boundary {world}"
    compare(f"{flags} --no-plot", flags, 150, "w.rle", folder)
    # Golly gets the rule as it was typed, so that soupstat's reading is not used on both sides.
    (folder / "typed.rle").write_text(f"x = 1, y = 1, rule = {rule}\no!\n")
    command = ["bgolly", "-m", "1", "-o", "spelled.rle", "typed.rle"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    theirs = (folder / "spelled.rle").read_text().split("rule = ")[1].split()[0]
    with (folder / "o/conditions.csv").open() as table:
        ours = next(csv.DictReader(table))["rule"]
    if ours != theirs:
        raise SystemExit(f"Golly spells {rule} as {theirs}, not as {ours}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for flags in WORLDS:
            compare(f"{flags} --no-plot", flags, GENERATIONS, "w.rle", Path(scratch))
        for name in PATTERNS:
            for file in ("w.rle", "w.cells"):
                compare(f"--pattern {name} --no-plot", name, 6000, file, Path(scratch))
        for text in FILES:
            compare_file(text, Path(scratch))
        compare_history(Path(scratch))
        dice = random.Random(1)
        rules = [random_rule(dice, *one) for one in FAMILIES for _ in range(RULES_OF_A_FAMILY)]
        for index, rule in enumerate(rules):
            compare_rule(rule, RULE_WORLDS[index % len(RULE_WORLDS)], Path(scratch))
    series = len(WORLDS) + 2 * len(PATTERNS) + len(FILES) + len(rules)
    print(f"{series} series and {len(rules)} spellings agree with Golly.")


if __name__ == "__main__":
    main()
