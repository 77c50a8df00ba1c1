# shellcheck shell=bash
# The compilers, Node and the linters: pinned conda-forge packages in the cache.

readonly emscripten_version=4.0.9
readonly build_packages=(
  "emscripten=$emscripten_version" clang=21.1.8 cmake=4.4.4 ninja=1.13.2
  nodejs=26.10.0 xz
)
# Emscripten's package brings Binaryen 117, which fails every optimized link, and
# two versions cannot share a prefix.
readonly binaryen_packages=(binaryen=121)
readonly test_packages=(
  clang-format=22.1.0 clang-tools=22.1.0 shellcheck=0.11.0 gtest=1.17.0
)

# conda_prefix PACKAGE...: prints where that set of packages lives.
conda_prefix() { echo "${cache:?}/conda/$(short_hash <<<"$*")"; }

micromamba_path() {
  command -v micromamba && return
  local path=$cache/bin/micromamba
  if [[ ! -x $path ]]; then
    [[ $(uname -m) == x86_64 ]] || die "install micromamba, then run this again"
    say "Installing micromamba 2.9.0 in $cache/bin"
    download https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64 "$path"
    check_sha256 "$path" 366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
    chmod +x "$path"
  fi
  echo "$path"
}

conda_install() (
  prefix=$(conda_prefix "$@")
  lock conda
  [[ -e $prefix/.complete ]] && return
  micromamba=$(micromamba_path)
  say "Installing from conda-forge in $prefix: $*"
  rm -rf "$prefix"
  quietly conda "$micromamba" create --yes --root-prefix "$cache/conda/packages" \
    --prefix "$prefix" --override-channels --channel conda-forge "$@"
  touch "$prefix/.complete"
)

use_build_tools() {
  conda_install "${build_packages[@]}"
  conda_install "${binaryen_packages[@]}"
  PATH=$(conda_prefix "${build_packages[@]}")/bin:$PATH
  EM_BINARYEN_ROOT=$(conda_prefix "${binaryen_packages[@]}")
  export PATH EM_BINARYEN_ROOT
}

use_test_tools() {
  conda_install "${test_packages[@]}"
  test_tools=$(conda_prefix "${test_packages[@]}")
  # Not on PATH, where its copy of Clang would hide the one that Emscripten needs.
  export test_tools
}
