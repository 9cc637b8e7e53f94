# shellcheck shell=sh disable=SC2154 # tools/deps sets the other names
# How tools/deps provides what is no system package, in its own folder.

# fetch NAME DESCRIPTION FUNCTION: FUNCTION fills $deps/NAME, which it is given. A failure leaves none of it.
fetch() {
  if [ "$only_lists" = yes ]; then
    echo "$2"
    return
  fi
  say "fetching $2 into $deps/$1"
  mkdir -p "$deps" || fail "cannot write to $deps; set KILN_DEPS"
  unfinished=$deps/$1
  rm -rf "$unfinished"
  $3 "$unfinished" || fail "could not fetch $2"
  unfinished=''
}

has_nvcc() {
  for nvcc in "${NVCC:-nvcc}" "${CUDA_HOME:-/nowhere}/bin/nvcc" /usr/local/cuda/bin/nvcc \
    "$deps/cuda/nvidia/cu13/bin/nvcc"; do
    if found "$nvcc"; then return; fi
  done
  return 1
}

fetch_cuda() {
  quietly python3 -m pip install --only-binary :all: --target "$1" \
    'cuda-toolkit[nvcc,cudart,crt,nvvm,nvrtc,cublas,cusolver,cusparse,cccl]==13.0.*'
}

fetch_nvdisasm() { quietly python3 -m pip install --only-binary :all: --target "$1" 'nvidia-cuda-nvdisasm==13.2.*'; }

# The tests read fused kernels with it, and some toolkits come without.
provide_nvdisasm() {
  if [ "$for_testing" = true ] || found nvdisasm || [ -d "$deps/nvdisasm" ]; then return; fi
  provide missing_for_pip
  fetch nvdisasm "NVIDIA's nvdisasm from PyPI" fetch_nvdisasm
}

provide_cuda() {
  provide_nvdisasm
  if has_nvcc; then return; fi
  provide missing_for_pip
  fetch cuda "NVIDIA's cuda-toolkit 13.0 from PyPI" fetch_cuda
}

has_whole_rocm() {
  on_path=$(command -v hipcc || command -v amdclang++ || echo /nowhere/bin/hipcc)
  for root in "${ROCM_PATH:-/opt/rocm}" /opt/rocm "${on_path%/*}/.."; do
    found "$root/bin/hipcc" || found "$root/bin/amdclang++" || continue
    for name in hipblas hipsolver hipsparse; do [ -f "$root/include/$name/$name.h" ] || continue 2; done
    return 0
  done
  return 1
}

# Debian 12 has HIP but neither hipBLAS nor hipSOLVER. Debian 13's work with it.
borrows_rocm_libraries() {
  grep -qs '^12\.' /etc/debian_version && ! logged 'apt-cache show libhipsolver-dev'
}

fetch_rocm_libraries() {
  quietly open_suite trixie || return
  quietly private_apt download libhipblas-dev libhipblas0 libhipsolver-dev libhipsolver0 || return
  for package in libhip*.deb; do dpkg -x "$package" unpacked || return; done
  mkdir -p "$1/lib" && cp -RP unpacked/usr/lib/*/lib*.so* "$1/lib" && cp -RP unpacked/usr/include "$1"
}

provide_rocm() {
  if has_whole_rocm; then return; fi
  provide missing_for_rocm
  if borrows_rocm_libraries && [ ! -f "$deps/rocm/include/hipsolver/hipsolver.h" ]; then
    fetch rocm "hipBLAS and hipSOLVER from Debian 13" fetch_rocm_libraries
  fi
}

fetch_conda_peers() {
  quietly "$conda" create -y -p "$1" --override-channels -c conda-forge libopenblas ${mkl:+"$mkl"}
}

# The wheels are unpacked here, because pip install --target drops MKL's libraries.
fetch_pypi_peers() {
  quietly python3 -m pip download --no-deps --only-binary :all: -d wheels scipy-openblas32 ${mkl:+"$mkl"} ||
    return
  for wheel in wheels/*.whl; do python3 -m zipfile -e "$wheel" "$1" || return; done
  [ -z "$mkl" ] || mv "$1"/mkl-*.data/data/lib "$1"
}

provide_lapack_peers() {
  if [ -e "$deps/peers/lib/libopenblas.so.0" ] || [ -d "$deps/peers/scipy_openblas32" ]; then return; fi
  if [ "$(uname -m)" = x86_64 ]; then mkl=mkl; else mkl=''; fi
  if [ -n "$conda" ]; then
    fetch peers "OpenBLAS${mkl:+ and MKL} from conda-forge" fetch_conda_peers
  else
    provide missing_for_pip
    fetch peers "OpenBLAS${mkl:+ and MKL} from PyPI" fetch_pypi_peers
  fi
}

fetch_onednn() { quietly "$conda" create -y -p "$1" --override-channels -c conda-forge 'onednn=3.*=*omp*'; }

provide_onednn() {
  if [ -e "$deps/onednn/lib/libdnnl.so.3" ]; then return; fi
  if [ -n "$conda" ]; then
    fetch onednn "oneDNN from conda-forge" fetch_onednn
  else
    warn "oneDNN is left out: it needs micromamba, mamba or conda"
  fi
}

fetch_blasfeo() { quietly "$conda" create -y -p "$1" --override-channels -c conda-forge libblasfeo; }

provide_blasfeo() {
  if [ -e "$deps/blasfeo/lib/libblasfeo.so" ]; then return; fi
  if [ -n "$conda" ]; then
    fetch blasfeo "BLASFEO from conda-forge" fetch_blasfeo
  else
    warn "BLASFEO is left out: it needs micromamba, mamba or conda"
  fi
}

# Debian's is a static library, and the benchmark loads its peers. The stand-ins for the BLAS stay private to this one.
link_libxsmm() {
  quietly eval "$CC $LDFLAGS -shared -o libxsmm.so -Wl,-u,libxsmm_get_target_arch -lxsmm -lxsmmnoblas -lpthread -lrt -ldl -lm" &&
    mkdir -p "$1/lib" && mv libxsmm.so "$1/lib"
}

provide_libxsmm() {
  if [ -e "$deps/libxsmm/lib/libxsmm.so" ] || ! has_libxsmm; then return; fi
  fetch libxsmm "a shared LIBXSMM from the system's static one" link_libxsmm
}

# install_wheels FOLDER PACKAGE...: compiling every module ahead would take most of the time.
install_wheels() {
  environment=$1 && shift
  quietly "$environment/bin/python" -m pip install --no-compile --only-binary :all: "$@"
}

# fill_venv FOLDER PACKAGE...
fill_venv() { quietly python3 -m venv "$1" && install_wheels "$@"; }

fetch_jax() { fill_venv "$1" 'jax==0.10.*' pytest 'setuptools>=70.1'; }

fetch_current_jax() {
  if python3 -c "$has_python_for_current_jax"; then
    quietly python3 -m venv "$1"
  else
    quietly "$conda" create -y -p "$1" --override-channels -c conda-forge python=3.12 pip
  fi && install_wheels "$1" 'jax==0.12.*' scipy pytest 'setuptools>=70.1'
}

provide_oldest_jax() {
  if [ -x "$deps/jax/bin/pytest" ]; then return; fi
  provide missing_for_venv
  fetch jax "JAX 0.10 from PyPI" fetch_jax
}

provide_jax() {
  provide_oldest_jax
  if [ -x "$deps/jax-current/bin/pytest" ]; then return; fi
  has_python_for_current_jax='import sys; sys.exit(sys.version_info < (3, 12))'
  if [ -n "$conda" ] || logged "python3 -c '$has_python_for_current_jax'"; then
    fetch jax-current "JAX 0.12 from PyPI" fetch_current_jax
  else
    warn "JAX 0.12 is left out: it needs Python 3.12, or else micromamba, mamba or conda"
  fi
}

fetch_matplotlib() { fill_venv "$1" 'matplotlib>=3.6'; }

provide_matplotlib() {
  if [ -x "$deps/plots/bin/python3" ]; then return; fi
  provide missing_for_venv
  fetch plots "matplotlib from PyPI" fetch_matplotlib
}

fetch_torch() {
  quietly "$conda" create -y -p "$1" --override-channels -c conda-forge python=3.12 pip pytorch-cpu &&
    install_wheels "$1" numpy pytest
}

# The quick tests take their NumPy and pytest from the oldest JAX's environment, which CI has anyway.
provide_python() {
  provide missing_python_headers
  provide_oldest_jax
  provide_matplotlib
  if [ -x "$deps/torch/bin/pytest" ]; then return; fi
  if [ -n "$conda" ]; then
    fetch torch "PyTorch's CPU build from conda-forge" fetch_torch
  else
    warn "PyTorch is left out: it needs micromamba, mamba or conda"
  fi
}

provide_peers() {
  try_installing missing_for_peers
  provide_lapack_peers
  provide_libxsmm
  provide_blasfeo
  provide_onednn
  provide_oldest_jax
  provide_matplotlib
}

# Unpacked, since installing them would add an architecture to the system's apt.
fetch_aarch64_libraries() {
  # shellcheck source=/dev/null
  quietly open_suite "$(. /etc/os-release && echo "$VERSION_CODENAME")" arm64 || return
  quietly private_apt download libopenblas0-openmp libgfortran5 libcmocka0 libcmocka-dev || return
  for package in ./*_arm64.deb; do dpkg -x "$package" aarch64 || return; done
  mkdir -p "$1/lib" && cp -R aarch64/usr/include "$1" && find aarch64 -name 'lib*.so*' -exec cp -P {} "$1/lib" \;
}

provide_for_examples() {
  provide missing_for_examples
  # Only Debian's mirrors hold every architecture.
  if [ "$(uname -m)" = aarch64 ] || ! grep -qsx ID=debian /etc/os-release; then return; fi
  provide missing_for_aarch64
  [ -d "$deps/aarch64" ] || fetch aarch64 "OpenBLAS and CMocka for AArch64 from Debian" fetch_aarch64_libraries
}

fetch_python_linters() { fill_venv "$1" 'ruff==0.14.*' 'mypy==1.18.*'; }

provide_linters() {
  provide missing_for_lint
  if [ -x "$deps/lint/bin/mypy" ]; then return; fi
  provide missing_for_venv
  fetch lint "ruff and mypy from PyPI" fetch_python_linters
}
