"""Time each command as a whole process, with its peak memory. Run it on a quiet machine.

python benchmarks/speed.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from glyphstyle.read.charsets import charset_of

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
CASES = [  # in order: later ones use what earlier ones wrote
    "--help",
    "stylize --style flame --text 床前明月光疑是地上霜",
    "learn-style flame.png",
    "learn-style large.png",
    "destylize flame.png",
    "stylize --style gold.png --text 汉字",
    "stylize --style gold.png --text 字体",
    "learn-style gold.png",
    "stylize --style gold.gstyle --text 床前明月光疑是地上霜",
    "stylize --style flame.gstyle --text 床前明月光疑是地上霜",
    "stylize --style flame.gstyle --text 汉 --size 2048",
    "stylize --style gold.png --text 汉字 --engine image-quilting",
    "color-font --style flame --text-file common.txt",
    "color-font --style gold.gstyle --text-file common.txt",
    "atlas --style gold --text-file common.txt",
    "mix gold ice",
    "template",
    "font-transfer source.otf --target-samples samples --effort quick",
]


def measure(words: str, folder: Path) -> tuple[float, float]:
    """Seconds and gigabytes."""
    command = [str(Path(sys.executable).with_name("glyphstyle")), *words.split()]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"glyphstyle {words} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(EXAMPLES, Path(name, "examples"))
        common = (c for c in charset_of("gb2312-1") if "一" <= c <= "龥")
        (folder / "common.txt").write_text("".join(common), "utf-8")
        Image.open(folder / "gold.png").resize((3000, 3000), Image.Resampling.BICUBIC).save(
            folder / "large.png"
        )
        print("| `glyphstyle ...` | seconds | GB |\n| --- | --- | --- |")
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import torch"], check=True)
        print(f"| Importing torch alone | {time.perf_counter() - start:.2f} | |")
        for case in CASES:
            seconds, memory = measure(case, folder)
            print(f"| `{case}` | {seconds:.2f} | {memory:.2f} |", flush=True)
