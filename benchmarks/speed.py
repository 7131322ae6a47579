"""Time every command and its Python call, at a usual size and at ten times that. Use a quiet machine.

python -m benchmarks.speed [--goals] [COMMAND...]

This file imports no torch, whose memory would be counted as each command's.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Call = dict[str, object]
"""A job's keywords. The first is the command's argument, unless its name starts with two dashes."""
POEM = "床前明月光疑是地上霜"
LINES: Call = {"text": f"{POEM}\n" * 10}
CASES: list[tuple[str, str, Call, Call]] = [  # a job, the usual size, and what ten times that changes
    ("stylize", "10 letters, ready-made", {"--style": "flame", "text": POEM}, LINES),
    ("stylize", "10 letters, gold", {"--style": "gold.gstyle", "text": POEM}, LINES),
    ("stylize", "10 letters, fire", {"--style": "flame.gstyle", "text": POEM}, LINES),
    ("learn-style", "384 by 384 pixels", {"pictures": "gold.png"}, {"pictures": "large/gold.png"}),
    ("destylize", "1 picture", {"picture": "gold.png"}, {"picture": "ten"}),
    ("exchange", "384 by 384 pixels", {"first": "gold.png", "second": "neon.png"},
     {"first": "large/gold.png", "second": "large/neon.png"}),
    ("mix", "3 styles", {"styles": ["gold", "ice", "neon"]}, {"styles": ["gold", "ice", "neon"] * 10}),
    ("styles", "1 character each", {"--output": "all.png", "text": "字"}, {"text": POEM}),
    ("color-font", "100 characters", {"--style": "gold", "text_file": "100.txt"}, {"text_file": "1000.txt"}),
    ("atlas", "100 characters", {"--style": "gold", "text_file": "100.txt"}, {"text_file": "1000.txt"}),
    ("template", "56 boxes", {"--count": 56}, {"--count": 560}),
    ("font-transfer", "20 samples, quick",
     {"source": "sans.otf", "target_samples": "20", "text": POEM, "effort": "quick"},
     {"target_samples": "200"}),
    ("font-transfer", "100 characters, learned",
     {"source": "sans.otf", "target_samples": "hand.gstyle", "text_file": "100.txt"},
     {"text_file": "1000.txt"}),
    ("proof", "100 glyphs", {"font": "100.otf"}, {"font": "1000.otf"}),
    ("evaluate", "20 glyphs, made", {"truth": "sans.otf", "made": "1000.otf", "count": 20}, {"count": 200}),
    ("train", "3 steps", {"engine": "tetgan-effects", "steps": 3}, {"steps": 30}),
]  # fmt: skip
GOALS = [
    "--help",
    "learn-style flame.png",
    "color-font --style flame --text-file 3755.txt",
    "color-font --style gold.gstyle --text-file 3755.txt",
    "font-transfer sans.otf --target-samples 200 --charset gb2312",
]
TWICE = """
import json, sys, time, glyphstyle
name, options = sys.argv[1], json.loads(sys.argv[2])
for output in sys.argv[3:]:
    start = time.perf_counter()
    getattr(glyphstyle, name)(**options | {"output": output})
    print(time.perf_counter() - start)
"""
SUFFIXES = {
    "stylize": ".png",
    "styles": ".png",
    "evaluate": ".png",
    "learn-style": ".gstyle",
    "mix": ".gstyle",
}
SUFFIXES |= {
    "color-font": ".ttf",
    "font-transfer": ".ttf",
    "atlas": ".fnt",
    "template": ".pdf",
    "proof": ".html",
}
COMMAND = str(Path(sys.executable).with_name("glyphstyle"))


def measure(words: list[str], folder: Path) -> tuple[float, float, str]:
    """Seconds, the gigabytes of the largest process, and what it printed. No learned style is cached."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as printed:
        start, environment = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": cache}
        process = subprocess.Popen(
            words, cwd=folder, env=environment, stdout=printed, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{words} failed")
        printed.seek(0)
        gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
        return time.perf_counter() - start, gigabytes, printed.read()


def three_ways(job: str, call: Call, folder: Path) -> list[float]:
    """The command's seconds, those of a program's first and second call, and the command's memory."""
    options = {name.lstrip("-"): value for name, value in call.items()}
    words, places = [COMMAND, job], 0 if next(iter(call)).startswith("--") else 1 + (job == "exchange")
    for place, (name, value) in enumerate(options.items()):
        values = map(str, value if isinstance(value, list) else [value])
        words += values if place < places else [f"--{name.replace('_', '-')}", *values]
    with tempfile.TemporaryDirectory() as results:
        first, *others = (str(Path(results, name + SUFFIXES.get(job, ""))) for name in "abc")
        seconds, memory, _ = measure([*words, "-o", first], folder)
        python = [sys.executable, "-c", TWICE, job.replace("-", "_"), json.dumps(options), *others]
        return [seconds, *map(float, measure(python, folder)[2].split()), memory]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", help="only these")
    parser.add_argument("--goals", action="store_true", help="time the large jobs instead")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([sys.executable, "-m", "benchmarks.inputs", folder], check=True)
        torch = min(measure([sys.executable, "-c", "import torch"], folder)[0] for _ in range(3))
        print(f"Importing torch alone takes {torch:.2f} s.\n")
        if asked.goals:
            print("| `glyphstyle ...` | Seconds | GB |\n| --- | --- | --- |")
            for goal in (goal for goal in GOALS if goal.split()[0] in (asked.commands or goal)):
                seconds, memory, _ = measure([COMMAND, *goal.split()], folder)
                print(f"| `{goal}` | {seconds:.1f} | {memory:.2f} |", flush=True)
            sys.exit()
        print("| Job | Usual size | Command, s | First call, s | Next call, s | GB |\n|" + " --- |" * 6)
        for job, size, usual, more in (case for case in CASES if case[0] in (asked.commands or case)):
            both = zip(three_ways(job, usual, folder), three_ways(job, usual | more, folder), strict=True)
            print(f"| `{job}` | {size} |", *(f"{one:.1f} / {ten:.1f} |" for one, ten in both), flush=True)
