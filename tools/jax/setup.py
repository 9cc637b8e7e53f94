"""Compiles the XLA handlers and Kiln into the shared object that kiln_jax loads. See docs/jax.md."""

import importlib.util
import os
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path(__file__).resolve().parent
sys.path.insert(0, str(PACKAGE.parent / "python"))
import kiln_build  # noqa: E402

# What the package sends to Kiln.
OPERATIONS = (
    "potrf,getrf,lu_pivots_to_permutation,geqrf,geqp3,orgqr,ormqr,syevd,gesvd,geev,sytrd,trsm,"
    "gtsv,gtsv_perturbed,csrlsvqr,threefry2x32"
)


def xla_headers() -> Path:
    jaxlib = importlib.util.find_spec("jaxlib")
    if not jaxlib or not jaxlib.submodule_search_locations:
        raise SystemExit("kiln_jax: building needs jaxlib, for XLA's header")
    return Path(jaxlib.submodule_search_locations[0]) / "include"


class BuildHandlers(build_ext):  # type: ignore[misc]
    """The result is a plain shared object, which uses nothing of Python's."""

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so"

    def build_extension(self, ext: Extension) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            marker = Path(scratch, "platform.c")
            marker.write_text(f"const char kiln_jax_for_{kiln_build.PLATFORM} = 1;\n")
            inputs = ["-Wl,-z,defs", "-isystem", xla_headers(), *ext.sources, marker]
            output = Path(self.get_ext_fullpath(ext.name))
            kiln_build.link("kiln_jax", output, inputs, [f"--ops={OPERATIONS}", "--with-extras"])


sources = sorted(str(source.relative_to(PACKAGE)) for source in PACKAGE.glob("handlers/*.c"))
setup(ext_modules=[Extension("kiln_jax.libkiln_xla", sources)], cmdclass={"build_ext": BuildHandlers})
