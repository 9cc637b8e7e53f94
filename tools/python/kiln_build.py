"""Finds or builds a Kiln, and links a shared object with it: for this folder's setup.py, and kiln_jax's."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

TREE = Path(__file__).resolve().parents[2]
PLATFORM = os.environ.get("KILN_PLATFORM") or "cpu"
PKG_CONFIG = os.environ.get("PKG_CONFIG") or "pkg-config"


class BuildError(Exception):
    pass


def run(*command: str | Path, folder: Path | None = None, **variables: str) -> str:
    """Returns the command's output, or ends the build with it."""
    if not shutil.which(command[0]):
        raise BuildError(f"there is no {command[0]}; Kiln's tools/deps installs what a build needs")
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-40:])
        raise BuildError(f"{shlex.join(map(str, command))} failed:\n{last_lines}")
    return done.stdout


def flags_under(prefix: Path) -> list[str]:
    """The compiler's and the linker's flags for the Kiln under `prefix`, which may have been moved there."""
    name = f"pkgconfig/kiln-{PLATFORM}.pc"
    for description in (*prefix.glob(f"*/{name}"), *prefix.glob(f"lib/*/{name}")):
        moved = "--define-variable=prefix=" + str(prefix).replace(" ", "\\ ")
        return shlex.split(run(PKG_CONFIG, moved, "--cflags", "--libs", description))
    raise BuildError(f"{prefix} holds no Kiln for {PLATFORM}: there is no lib/{name}")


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


def configure(scratch: Path, wanted: Sequence[str]) -> Path:
    if not (TREE / "gen/plan/plan").exists():
        raise BuildError("found no Kiln; set KILN_PREFIX to where it is installed")
    print("found no Kiln, and builds one; this takes some minutes")
    vendor = [] if PLATFORM == "cpu" else [f"--with-{PLATFORM}"]
    options = shlex.split(os.environ.get("KILN_CONFIGURE", ""))
    run(TREE / "configure", *wanted, *vendor, *options, folder=scratch)
    return scratch


def kiln_flags(scratch: Path, wanted: Sequence[str]) -> list[str]:
    if prefix := os.environ.get("KILN_PREFIX"):
        if not Path(prefix).is_absolute():
            raise BuildError(f"KILN_PREFIX is '{prefix}', but must be an absolute path")
        return flags_under(Path(prefix))
    if pkg_config_finds_kiln():
        return shlex.split(run(PKG_CONFIG, "--cflags", "--libs", f"kiln-{PLATFORM}"))
    return flags_under(stage(TREE if tree_is_built() else configure(scratch, wanted), scratch))


def link(package: str, output: Path, inputs: Sequence[str | Path], wanted: Sequence[str]) -> None:
    """Compiles `inputs`, which are sources and options. `wanted` goes to configure if Kiln must be built."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    options = ["-std=c11", "-D_POSIX_C_SOURCE=200809L", "-O2", "-fPIC", "-shared", "-Wl,-Bsymbolic"]
    user_flags = shlex.split(" ".join(os.environ.get(name, "") for name in ("CPPFLAGS", "CFLAGS", "LDFLAGS")))
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        if PLATFORM not in ("cpu", "cuda", "rocm"):
            raise BuildError(f"KILN_PLATFORM is '{PLATFORM}', but must be cpu, cuda or rocm")
        with tempfile.TemporaryDirectory() as scratch:
            run(*compiler, *options, "-o", output, *inputs, *kiln_flags(Path(scratch), wanted), *user_flags)
    except BuildError as error:
        raise SystemExit(f"{package}: {error}") from None
