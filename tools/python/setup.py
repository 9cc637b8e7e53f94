"""Compiles the extension, and links what it uses of Kiln into it. See docs/python.md."""

import re
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path(__file__).resolve().parent
sys.path.insert(0, str(PACKAGE))
import kiln_build  # noqa: E402

OPERATIONS = re.findall(
    r"^OPERATION\((\w+), (\w+)\)", (PACKAGE / "extension/operations.inc").read_text(), re.M
)
# A formula takes trsm only where there is no compiler.
OPS = ",".join([*(real for real, _ in OPERATIONS), "trsm", "fusion", "sparse_lu"])


class BuildCore(build_ext):  # type: ignore[misc]
    def build_extension(self, ext: Extension) -> None:
        headers = Path(sysconfig.get_path("include"))
        if not (headers / "Python.h").exists():
            raise SystemExit(f"kiln: {headers} lacks Python.h, which on Debian is in python3-dev")
        variants = (f"{d}{names[d in 'cz']}" for names in OPERATIONS for d in "sdcz")
        inputs = [
            *ext.sources,
            f"-isystem{headers}",
            "-fvisibility=hidden",
            "-Wl,--exclude-libs,ALL",  # kiln_jax has a Kiln of its own
            "-Wl,--require-defined=kiln_fusion_compile,--require-defined=kiln_sparse_lu_create",
            *(f"-Wl,--undefined=kiln_{variant}" for variant in variants),
        ]
        wanted = [f"--ops={OPS}", "--without-suitesparse", "--without-fortran"]
        kiln_build.link("kiln", Path(self.get_ext_fullpath(ext.name)), inputs, wanted)


sources = sorted(str(source.relative_to(PACKAGE)) for source in PACKAGE.glob("extension/*.c"))
setup(
    ext_modules=[Extension("kiln._core", sources, py_limited_api=True)],
    cmdclass={"build_ext": BuildCore},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
