"""The `xblas` that pip puts on the PATH. It hands over to the real command, which has to lie beside the library."""

import os
import signal
import sys

from ._cublas import publish_cublas_path
from ._library import FOLDER


def main() -> None:
    """Replaces this process."""
    publish_cublas_path()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):  # a program under `xblas run` would inherit that
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(os.path.join(FOLDER, "bin", "xblas"), ["xblas", *sys.argv[1:]])
