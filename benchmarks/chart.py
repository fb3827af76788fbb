#!/usr/bin/env python3
"""Redraws docs/speed.svg, the README's chart, from the tables in docs/performance.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
GPU, CPU = "#1f6fb5", "#d9822b"
COLUMNS, PANEL_WIDTH, PANEL_HEIGHT, HEADER = 3, 300, 170, 62
BAR_WIDTH, TALLEST_BAR = 21, 100


def read_table(page, heading):
    """The first table under a heading, as {routine: {row name: {n: cell}}}, without empty cells."""
    section = page.split(f"## {heading}\n")[1]
    lines = re.search(r"(^\|.*\n)+", section, re.MULTILINE).group().splitlines()
    header, _, *rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    table, routine = {}, None
    for first, name, *cells in rows:
        routine = first or routine
        table.setdefault(routine, {})[name] = {n: c for n, c in zip(header[2:], cells) if c}
    return table


def gpu_speedups(rows):
    """Over the faster of NVIDIA's libraries."""
    speedups = {}
    for peer in ("cuBLAS", "cuSOLVER"):
        for n, time in rows.get(peer, {}).items():
            ratio = float(time.replace(",", "")) / float(rows["LayoutRight"][n].replace(",", ""))
            speedups[n] = min(ratio, speedups.get(n, math.inf))
    return speedups


def cpu_speedups(rows):
    cells = rows["batch, LayoutRight"].items()
    return {n: float(re.search(r"\(([\d.]+)×\)", cell).group(1)) for n, cell in cells}


def text(x, y, words, size=11, anchor="middle", weight="normal"):
    return (f'<text x="{x:g}" y="{y:g}" font-size="{size}" text-anchor="{anchor}" '
            f'font-weight="{weight}">{words}</text>')


def box(x, y, width, height, colour):
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}"/>'


def panel(title, series, largest):
    """One routine's bars. They stand on a speed-up of 1, and a slower one has only its label."""
    base = TALLEST_BAR + 36
    yield text(14, 14, title, 13, "start", "bold")
    for column, n in enumerate(series[CPU]):
        centre = 37 + column * (2 * BAR_WIDTH + 4)
        yield text(centre, base + 15, n if column else f"n = {n}")
        for x, colour in ((centre - BAR_WIDTH, GPU), (centre, CPU)):
            if speedup := series[colour].get(n):
                height = round(TALLEST_BAR * max(0, math.log(speedup, largest)), 1)
                label = f"{speedup:.0f}" if speedup >= 9.95 else f"{speedup:.1f}"
                yield box(x, base - height, BAR_WIDTH - 1, height, colour)
                yield text(x + BAR_WIDTH / 2, base - height - 3, label, 10)
    yield box(14, base, PANEL_WIDTH - 24, 1, "#555")


def chart(routines):
    width = COLUMNS * PANEL_WIDTH
    height = HEADER + math.ceil(len(routines) / COLUMNS) * PANEL_HEIGHT
    largest = max(x for series in routines.values() for s in series.values() for x in s.values())
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
           f'width="{width}" height="{height}" font-family="sans-serif" fill="#222">')
    yield box(0, 0, width, height, "white")
    yield text(14, 24, "Batch calls: times faster than other libraries (double, logarithmic scale)",
               15, "start", "bold")
    for x, colour, name in ((14, GPU, "GPU, against cuBLAS or cuSOLVER, where timed"),
                            (374, CPU, "One AVX2 core, against the best of Eigen, OpenBLAS and MKL")):
        yield box(x, 35, 12, 12, colour)
        yield text(x + 18, 45, name, 12, "start")
    for index, (title, series) in enumerate(routines.items()):
        row, column = divmod(index, COLUMNS)
        yield f'<g transform="translate({column * PANEL_WIDTH} {HEADER + row * PANEL_HEIGHT})">'
        yield from panel(title, series, largest)
        yield "</g>"
    yield "</svg>\n"


def main():
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    gpu, cpu = read_table(page, "H100, batch calls"), read_table(page, "One CPU core")
    routines = {name: {GPU: gpu_speedups(gpu[name]), CPU: cpu_speedups(cpu[name])} for name in cpu}
    (DOCS / "speed.svg").write_text("\n".join(chart(routines)), encoding="utf-8")


if __name__ == "__main__":
    main()
