"""`python -m xblas`, and the `xblas` command that pip installs."""

import re
import signal
import sys

import pytest
from support import COMMAND, python, run

SCRIPT = """
import multiprocessing, sys
import neighbour
from support import is_product_on_xblas

def in_worker():
    return is_product_on_xblas()

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(is_product_on_xblas(), pool.apply_async(in_worker).get(300), sys.argv[1:])
    sys.exit(7)
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "neighbour.py").touch()
    (tmp_path / "script.py").write_text(SCRIPT)
    return tmp_path / "script.py"


def test_script(script):
    result = python("-m", "xblas", script, "--profile", "-m", "--", "two words")
    assert result.stdout == "True True ['--profile', '-m', '--', 'two words']\n", result.stderr
    assert (result.returncode, result.stderr) == (7, "")


def test_module_with_profile(script, monkeypatch):
    monkeypatch.chdir(script.parent)
    result = python("-m", "xblas", "--profile", "-m", "script", "-h")
    assert (result.returncode, result.stdout) == (7, "True True ['-h']\n")
    assert re.search("^dgemm +cpu +1 ", result.stderr, re.MULTILINE)


@pytest.mark.parametrize(("arguments", "message"), [(["absent.py"], "no script absent.py"), (["-m"], "name a script")])
def test_wrong_usage(arguments, message):
    result = python("-m", "xblas", *arguments)
    assert result.returncode == 2 and message in result.stderr


def test_command_leaves_signals_alone():
    assert run(COMMAND, "run", "sh", "-c", "kill -PIPE $$").returncode == -signal.SIGPIPE


def test_compare_keeps_its_plain_run_plain(tmp_path):
    program = "import sys, xblas, support; out = open(sys.argv[1], 'a')\n"
    program += "print(xblas.enable(), support.is_product_on_xblas(), file=out, flush=True)"
    result = run(COMMAND, "compare", "--", sys.executable, "-c", program, tmp_path / "states")
    assert result.returncode == 0 and "`xblas compare` or gprof" in result.stderr
    assert set((tmp_path / "states").read_text().splitlines()) == {"False False", "True True"}
