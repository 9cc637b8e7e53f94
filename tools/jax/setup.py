"""Compiles the XLA handlers and Kiln into the shared object that kiln_jax loads. See docs/jax.md."""

import importlib.util
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path(__file__).resolve().parent
TREE = PACKAGE.parents[1] if len(PACKAGE.parents) > 1 else PACKAGE
PLATFORM = os.environ.get("KILN_PLATFORM") or "cpu"
PKG_CONFIG = os.environ.get("PKG_CONFIG") or "pkg-config"

# What the package sends to Kiln.
OPERATIONS = (
    "potrf,getrf,lu_pivots_to_permutation,geqrf,geqp3,orgqr,ormqr,syevd,gesvd,geev,sytrd,trsm,"
    "gtsv,gtsv_perturbed,csrlsvqr,threefry2x32"
)


def run(*command: str | Path, folder: Path | None = None, **variables: str) -> str:
    """Returns the command's output, or ends the build with it."""
    if not shutil.which(command[0]):
        raise SystemExit(f"kiln_jax: there is no {command[0]}; Kiln's tools/deps installs what a build needs")
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-40:])
        raise SystemExit(f"kiln_jax: {shlex.join(map(str, command))} failed:\n{last_lines}")
    return done.stdout


def flags_under(prefix: Path) -> list[str]:
    """The compiler's and the linker's flags for the Kiln under `prefix`, which may have been moved there."""
    name = f"pkgconfig/kiln-{PLATFORM}.pc"
    for description in (*prefix.glob(f"*/{name}"), *prefix.glob(f"lib/*/{name}")):
        moved = "--define-variable=prefix=" + str(prefix).replace(" ", "\\ ")
        return shlex.split(run(PKG_CONFIG, moved, "--cflags", "--libs", description))
    raise SystemExit(f"kiln_jax: {prefix} holds no Kiln for {PLATFORM}: there is no lib/{name}")


def pkg_config_finds_kiln() -> bool:
    query = [PKG_CONFIG, "--exists", f"kiln-{PLATFORM}"]
    return bool(shutil.which(PKG_CONFIG)) and subprocess.run(query).returncode == 0


def ninja() -> str:
    return "samu" if shutil.which("samu") and not shutil.which("ninja") else "ninja"


def tree_is_built() -> bool:
    if not ((TREE / f"build/libkiln_{PLATFORM}.a").exists() and shutil.which(ninja())):
        return False
    # A new file in a source folder, such as pip's, has Ninja plan again, which a dry run counts as work.
    subprocess.run([ninja(), "build.ninja"], cwd=TREE, capture_output=True)
    plan = subprocess.run([ninja(), "-n"], cwd=TREE, capture_output=True, text=True)
    return plan.returncode == 0 and "[" not in plan.stdout


def stage(configured: Path, scratch: Path) -> Path:
    """Installs the build in `configured` under `scratch`, and returns its prefix there."""
    run(ninja(), "install", folder=configured, DESTDIR=str(scratch / "stage"))
    prefix = run("sh", "-c", '. build/settings && printf %s "$prefix"', folder=configured)
    return scratch / "stage" / prefix.lstrip("/")


def configure(scratch: Path) -> Path:
    if not (TREE / "gen/plan/plan").exists():
        raise SystemExit("kiln_jax: found no Kiln; set KILN_PREFIX to where it is installed")
    print("kiln_jax: found no Kiln, and builds one; this takes some minutes")
    vendor = [] if PLATFORM == "cpu" else [f"--with-{PLATFORM}"]
    options = shlex.split(os.environ.get("KILN_CONFIGURE", ""))
    run(TREE / "configure", f"--ops={OPERATIONS}", "--with-extras", *vendor, *options, folder=scratch)
    return scratch


def kiln_flags(scratch: Path) -> list[str]:
    if prefix := os.environ.get("KILN_PREFIX"):
        if not Path(prefix).is_absolute():
            raise SystemExit(f"kiln_jax: KILN_PREFIX is '{prefix}', but must be an absolute path")
        return flags_under(Path(prefix))
    if pkg_config_finds_kiln():
        return shlex.split(run(PKG_CONFIG, "--cflags", "--libs", f"kiln-{PLATFORM}"))
    return flags_under(stage(TREE if tree_is_built() else configure(scratch), scratch))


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
        if PLATFORM not in ("cpu", "cuda", "rocm"):
            raise SystemExit(f"kiln_jax: KILN_PLATFORM is '{PLATFORM}', but must be cpu, cuda or rocm")
        output = Path(self.get_ext_fullpath(ext.name))
        output.parent.mkdir(parents=True, exist_ok=True)
        compiler = shlex.split(os.environ.get("CC") or "cc")
        options = [
            "-std=c11",
            "-D_POSIX_C_SOURCE=200809L",
            "-O2",
            "-fPIC",
            "-shared",
            "-Wl,-z,defs,-Bsymbolic",
        ]
        user_flags = shlex.split(
            " ".join(os.environ.get(name, "") for name in ("CPPFLAGS", "CFLAGS", "LDFLAGS"))
        )
        with tempfile.TemporaryDirectory() as scratch:
            marker = Path(scratch, "platform.c")
            marker.write_text(f"const char kiln_jax_for_{PLATFORM} = 1;\n")
            inputs = [*ext.sources, marker, *kiln_flags(Path(scratch))]
            run(*compiler, *options, "-isystem", xla_headers(), "-o", output, *inputs, *user_flags)


sources = sorted(str(source.relative_to(PACKAGE)) for source in PACKAGE.glob("handlers/*.c"))
setup(ext_modules=[Extension("kiln_jax.libkiln_xla", sources)], cmdclass={"build_ext": BuildHandlers})
