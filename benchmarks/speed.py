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

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
BUNDLED = EXAMPLES.parent / "weights/GlyphstyleSans-Bold.otf"
CASES = [  # in order: later ones use what earlier ones wrote
    "--help",
    "learn-style flame.png",
    "learn-style large.png",
    "destylize flame.png",
    "stylize --style gold.png --text 汉字",
    "stylize --style gold.png --text 字体",
    "stylize --style flame.gstyle --text 汉字",
    "stylize --style flame.gstyle --text 床前明月光疑是地上霜",
    "stylize --style flame.gstyle --text 汉 --size 2048",
    "stylize --style gold.png --text 汉字 --engine image-quilting",
    "font-transfer source.otf --target-samples samples --effort quick",
    "font-transfer source.otf --target-samples samples",
    "font-transfer large.otf --target-samples samples-work/letterform.gstyle --charset gb2312",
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
        shutil.copy(BUNDLED, folder / "large.otf")
        Image.open(folder / "gold.png").resize((3000, 3000), Image.Resampling.BICUBIC).save(
            folder / "large.png"
        )
        print("| `glyphstyle ...` | seconds | GB |\n| --- | --- | --- |")
        for case in CASES:
            seconds, memory = measure(case, folder)
            print(f"| `{case}` | {seconds:.2f} | {memory:.2f} |", flush=True)
