"""Whatever goes wrong around a run, it ends in one sentence and leaves earlier files as they were."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest
from PIL import Image
from support import COMMAND, EXAMPLES, pixels, run

from glyphstyle import EngineError, GlyphstyleError, font_transfer, learn_style
from glyphstyle.host import host
from glyphstyle.interface.hooks import EngineInfo, FontFormat
from glyphstyle.interface.tensors import Style
from glyphstyle.write import staging
from glyphstyle.write.files import write_file, write_files

SOURCE = EXAMPLES / "source.otf"


@cache
def room_for(gigabytes):
    """A limit of that much beyond torch's libraries, whose size depends on the build."""
    code = "import torch; print(open('/proc/self/statm').read().split()[0])"
    loaded = int(subprocess.check_output([sys.executable, "-c", code])) * resource.getpagesize()
    return resource.RLIMIT_AS, loaded + gigabytes * 10**9


MANY = ["stylize", "--style", "gold", "--each", "--charset", "gb2312", "--size", "32", "-o", "set"]


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def started(words, **environment):
    return subprocess.Popen(
        [COMMAND, *words], stderr=subprocess.PIPE, text=True, env=os.environ | environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), start_new_session=True,
    )  # fmt: skip


def until(process, found):
    while not found():
        assert process.poll() is None
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("number", "moment"),
    [
        (signal.SIGINT, "importing"),
        (signal.SIGINT, "writing"),
        (signal.SIGTERM, "writing"),
        (signal.SIGKILL, "writing"),
    ],
)
def test_a_signal_harms_nothing(number, moment):
    write_file(Path("set/U+0021.png"), b"earlier")
    with started(MANY, OMP_NUM_THREADS="2", PYTHONPROFILEIMPORTTIME="1" * (moment == "importing")) as process:
        if moment == "importing":
            next(line for line in process.stderr if "torch._utils" in line)
        else:
            until(process, lambda: any(Path("set").glob(".*/*.png")))
        os.killpg(process.pid, number)
        said = [line for line in process.stderr if not line.startswith(("import time", "Painting"))]
    if number == signal.SIGKILL:
        (left,) = Path("set").glob(".*")
        os.utime(left, (0, 0))
        write_file(Path("set/U+0021.png"), Path("set/U+0021.png").read_bytes())
    else:
        assert (said, process.returncode) == (["Interrupted. No file was left half-written.\n"], 1)
    assert files() == {"set/U+0021.png": b"earlier"}


def test_an_interrupt_while_files_move_lets_all_arrive(monkeypatch):
    move, calls = staging.Staging.move, iter([True])

    def once(self, path):
        move(self, path)
        if next(calls, False):
            raise KeyboardInterrupt

    monkeypatch.setattr(staging.Staging, "move", once)
    with pytest.raises(KeyboardInterrupt):
        write_files([(Path("a"), b"1"), (Path("b"), {"c": b"2"})])
    assert files() == {"a": b"1", "b/c": b"2"}


def test_a_disk_that_takes_no_more(hand):
    words = "font-transfer", SOURCE, "--target-samples", hand.letterform, "-o", "a.ttf", "--text"
    run(*words, "明")
    before = {name: data for name, data in files().items() if "-work" not in name}
    for more in ((*words, "明月"), ("stylize", "--style", "ice", "--text", "Ice", "-o", "new/a.png")):
        said = run(*more, code=1, limits=(resource.RLIMIT_FSIZE, 4000)).stderr
        assert said.startswith("Cannot") and said.count("\n") == 1
    assert {name: data for name, data in files().items() if "-work" not in name} == before
    run(*words, "明月")


def test_two_runs_share_a_cache():
    words = "stylize", "--style", str(EXAMPLES / "neon.png"), "--effort", "quick", "--text", "A", "-q", "-o"
    processes = [started([*words, name]) for name in ("a.png", "b.png")]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 2
    (cached,) = Path(os.environ["XDG_CACHE_HOME"], "glyphstyle").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9] + b"corrupted")
    run(*words, "c.png")
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes() == Path("c.png").read_bytes()


def test_no_folder_for_compiled_code():
    code = "from glyphstyle.outlines.curves import dot; print(dot(1j, 2j))"
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator", "XDG_CACHE_HOME": "/dev/null/cache"}
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | nowhere) == b"2.0\n"


@pytest.mark.parametrize("console", ["ascii", "gbk"])
def test_chinese_paths_and_a_console_that_is_not_utf_8(console):
    Path("我的 文件").mkdir()
    Path("我的 文件/诗 1.txt").write_bytes("明月\r\n\r\n".encode("gbk"))
    words = (
        "stylize",
        "--style",
        "ink",
        "--size",
        24,
        "--text-file",
        "我的 文件/诗 1.txt",
        "-o",
        "我的 文件/𠀀 é.png",
    )
    environment = {"PYTHONIOENCODING": console, "HOME": "/dev/null", "XDG_CACHE_HOME": ""}
    assert "is not UTF-8 text. Name its --encoding" in run(*words, code=2, **environment).stderr
    assert pixels(run(*words, "--encoding", "gbk", **environment).stdout.strip()).std() > 0.1


class Raises:
    def __init__(self, weights):
        """It has none."""

    def learn(self, examples, context):
        raise ZeroDivisionError("first line\nsecond line")

    def paint(self, style, glyphs, context):
        return None


class Nonsense(Raises):
    def learn(self, examples, context):
        return Style({}, 0, -1)


class PaintsNothing(Raises):
    def learn(self, examples, context):
        return Style({}, 100)


@pytest.mark.parametrize(
    ("engine", "words"), [(Raises, "first line"), (Nonsense, "em of 0"), (PaintsNothing, "NoneType")]
)
def test_an_engine_at_fault_is_named(engine, words, monkeypatch):
    monkeypatch.setitem(
        host().engines, "odd", EngineInfo("odd", "effect", "", f"{__name__}:{engine.__name__}")
    )
    with pytest.raises(EngineError, match=rf"^The engine odd failed \(.*{words}.*\)\. .*$"):
        learn_style(EXAMPLES / "gold.png", engine="odd")
    assert files() == {}


@pytest.mark.parametrize("encode", [lambda font: 1 / 0, lambda font: "text"])
def test_a_format_at_fault_is_named(hand, encode, monkeypatch):
    monkeypatch.setitem(host().font_formats, ".odd", FontFormat(".odd", encode))
    with pytest.raises(GlyphstyleError, match=r"The writer of \.odd failed"):
        font_transfer(SOURCE, hand.letterform, "a.odd", text="明")
    assert not Path("a.odd").exists()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("learn-style huge.png", "more than 40,000,000 pixels"),
        ("stylize --style neon.png --text-file long.txt", "over 2,000 characters"),
        ("stylize --style neon.png --text 一二三四五 --size 4096", "over 40,000,000 pixels"),
        ("stylize --style neon.png --each --charset gb2312 --size 1024", "over 5,000,000,000 pixels"),
        ("font-transfer source.otf --target-samples crowd", "over 5,000 pictures"),
    ],
)
def test_input_past_a_limit_is_refused_before_any_work_in_4_gb(call, words):
    Path("neon.png").write_text("never opened")
    Path("source.otf").symlink_to(SOURCE)
    Image.new("1", (12000, 12000)).save("huge.png")
    Path("long.txt").write_text("e\u0301" * 5_000_000, "utf-8")
    Path("crowd").mkdir()
    for number in range(5001 * ("crowd" in call)):
        Path("crowd", f"{number}.png").touch()
    said = run(*call.split(), code=2, limits=room_for(3)).stderr
    assert words in said and said.count("\n") == 1


def test_running_out_of_memory_is_one_sentence():
    words = "stylize", "--style", "flame", "--text", "国", "--size", 3400
    assert run(*words, code=1, limits=room_for(1)).stderr.startswith("There is not enough")
    assert files() == {}
