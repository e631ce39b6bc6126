"""`python -m modeling.install_gensim` compiles gensim, which fits the topic models, and installs it.

Its release has no wheel for Python 3.14, and the C files in its source archive come from a Cython too old
to compile there. Its wheels hold newer ones, which are compiled instead. This needs a C++ compiler.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

RELEASE = "4.4.0"


def pip(*arguments: str | Path) -> None:
    # Topic models use little of the compiled code, and optimising it all would take minutes.
    environment = {"CFLAGS": "-O0", "CXXFLAGS": "-O0", **os.environ}
    subprocess.run([sys.executable, "-m", "pip", *arguments], env=environment, check=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        download = ("download", "--no-deps", "--dest", folder, f"gensim=={RELEASE}")
        pip(*download, "--no-binary=gensim")
        pip(*download, "--python-version=3.13", "--platform=manylinux_2_28_x86_64")  # any would do
        source = Path(folder, f"gensim-{RELEASE}")
        shutil.unpack_archive(f"{source}.tar.gz", folder)
        with ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(source, [name for name in wheel.namelist() if name.endswith((".c", ".cpp"))])
        pip("install", "--no-deps", source)  # they are among those of Deixis


if __name__ == "__main__":
    main()
