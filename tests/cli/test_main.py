import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, EXAMPLES, run

from glyphstyle.cli import output


@pytest.mark.parametrize("words", [["--help"], ["stylize", "--help"], ["plugins"]])
def test_help_and_listing_import_nothing_heavy(words):
    lines = run(*words, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "typer" in imported
    assert not imported & {"torch", "numpy", "cv2", "numba", "fontTools"}


def test_results_go_to_stdout_as_json(gold):
    done = run("stylize", "--style", gold, "--text", "A", "--json", "--quiet")
    assert json.loads(done.stdout) == {"pictures": ["gold-A.png"]}
    assert done.stderr == ""


def test_an_error_is_one_line_in_which_markup_stays_text():
    done = run("learn-style", "[bold]x\x1b[2J.png", code=2)
    assert done.stdout == ""
    assert done.stderr == "Cannot read [bold]x\\x1b[2J.png: No such file or directory. Check the path.\n"


def test_a_wrong_call_exits_2():
    assert "--style" in run("stylize", "--text", "A", code=2).stderr


def test_a_terminal_gets_a_bar_with_the_time_left():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    process = subprocess.Popen(
        [COMMAND, "learn-style", EXAMPLES / "neon.png"], stderr=theirs, env=environment
    )
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", 0) as terminal, pytest.raises((OSError, EOFError)):
        while chunk := terminal.read(4096):
            shown += chunk
        raise EOFError
    assert process.wait() == 0
    assert all(part in shown for part in (b"Learning the effect", b"%", b"left"))


def test_a_pipe_gets_lines_with_the_time_left(monkeypatch, capsys):
    clock = iter(range(0, 100, 2))
    monkeypatch.setattr(output, "monotonic", lambda: next(clock))
    assert list(output.Log().track("abcd", "Work")) == list("abcd")
    assert capsys.readouterr().err == "Work: 25%, 0:00:06 left\n"


def test_an_interrupt_leaves_nothing_half_made():
    words = [COMMAND, "font-transfer", EXAMPLES / "source.otf", "--target-samples", EXAMPLES / "samples"]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)
    ) as process:
        assert "left" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().splitlines()[-1].startswith("Interrupted.")
    assert process.returncode == 1
    assert {path.as_posix() for path in Path().rglob("*")} <= {"samples-work", "samples-work/labels.csv"}
