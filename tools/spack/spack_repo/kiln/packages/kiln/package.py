"""Spack's recipe for the checkout that holds it. See docs/building.md."""

from pathlib import Path

from spack.package import (
    Executable,
    Prefix,
    Spec,
    depends_on,
    determine_number_of_jobs,
    license,
    variant,
    version,
    working_dir,
)
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.generic import Package
from spack_repo.builtin.build_systems.rocm import ROCmPackage


def search_flags(folders: list[str]) -> str:
    return " ".join(f"-L{folder} -Wl,-rpath,{folder}" for folder in folders)


class Kiln(Package, CudaPackage, ROCmPackage):  # type: ignore[misc]
    """Batched small linear algebra for CPUs, and for NVIDIA's and AMD's GPUs."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("openmp", default=True, description="Divide a batch among threads")
    variant("fortran", default=False, description="Build the Fortran module")
    variant("suitesparse", default=False, description="Build csrlsvqr, with the GPL's SuiteSparseQR")
    variant("triton", default=False, description="Load JAX's Triton calls")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("awk", type=("build", "run"))  # kiln-ops runs these three
    depends_on("m4", type=("build", "run"))
    depends_on("ninja", type=("build", "run"))
    depends_on("blas")
    depends_on("lapack@3.6:")
    depends_on("openblas threads=openmp", when="+openmp ^[virtuals=lapack] openblas")
    depends_on("suite-sparse", when="+suitesparse")
    depends_on("zlib-api", when="+triton")
    depends_on("protobuf-c", when="+triton")
    depends_on("cuda@12:", when="+cuda")
    depends_on("hip@5.5:", when="+rocm")
    depends_on("hipblas", when="+rocm")
    depends_on("hipsolver", when="+rocm")
    depends_on("hipsparse", when="+rocm")

    # kiln-ops and the pkg-config files keep what configure is given. So it gets the real compilers and
    # every folder, and does not count on Spack's wrappers, which work only during a build.
    def host_options(self) -> list[str]:
        spec = self.spec
        lapack = spec["lapack"].libs + spec["blas"].libs
        options = [
            f"CC={self['c'].cc}",
            f"CFLAGS={' '.join(spec.compiler_flags['cflags'])}",
            f"--with-lapack={search_flags(lapack.directories)} {lapack.link_flags}",
            "--with-openmp" if spec.satisfies("+openmp") else "--without-openmp",
        ]
        if spec.satisfies("+fortran"):
            options += ["--with-fortran", f"FC={self['fortran'].fortran}"]
        else:
            options.append("--without-fortran")
        for library, package, feature in (
            ("suitesparse", "suite-sparse", "+suitesparse"),
            ("zlib", "zlib-api", "+triton"),
            ("protobuf-c", "protobuf-c", "+triton"),
        ):
            is_wanted = spec.satisfies(feature)
            options.append(
                f"--with-{library}={spec[package].prefix}" if is_wanted else f"--without-{library}"
            )
        return options

    def cuda_options(self) -> list[str]:
        options = [f"--with-cuda={self.spec['cuda'].prefix}"]
        architectures = self.spec.variants["cuda_arch"].value
        if "none" not in architectures:
            options.append(f"--cuda-arch={','.join(architectures)}")
        return options

    def rocm_options(self) -> list[str]:
        # configure takes one folder for ROCm, where Spack has one for each part.
        parts = self.spec.traverse(root=False, deptype="link")
        prefixes = sorted({part.prefix for part in parts if part.name.startswith(("hip", "roc"))} - {"/usr"})
        return [
            f"--with-rocm={self.spec['hip'].prefix}",
            f"--rocm-arch={','.join(self.spec.variants['amdgpu_target'].value)}",
            f"HIPCC={self.spec['hip'].hipcc}",
            f"CPPFLAGS={' '.join(f'-isystem {prefix}/include' for prefix in prefixes)}",
            f"LIBS={search_flags([f'{prefix}/lib' for prefix in prefixes])}",
        ]

    def install(self, spec: Spec, prefix: Prefix) -> None:
        options = [f"--prefix={prefix}", *self.host_options()]
        if spec.satisfies("+cuda"):
            options += self.cuda_options()
        if spec.satisfies("+rocm"):
            options += self.rocm_options()
        with working_dir("build/spack", create=True):
            Executable("../../configure")(*options)
            Executable("ninja")(f"-j{determine_number_of_jobs(parallel=True)}", "install")
