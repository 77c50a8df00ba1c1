# shellcheck shell=bash
# The pinned LLVM source.

readonly llvm_version=22.1.8
readonly llvm_source=${cache:?}/llvm-$llvm_version
# Debian repacks the release, so the same source has two checksums.
readonly debian_sha256=b49b9277aef97616320b2da259e1f8174c65b0ce2fbe2e8629644a97693402fe
readonly release_sha256=922f1817a0df7b1489272d18134ee0087a8b068828f87ac63b9861b1a9965888

fetch_llvm_source() (
  lock apt
  [[ -d $llvm_source ]] && return
  say "Downloading the source of LLVM $llvm_version to $llvm_source"
  apt_update
  url=$(private_apt apt-get source --print-uris llvm-toolchain-22 2>/dev/null |
    awk -F "'" "/$debian_sha256/ { print \$2 }") || true
  sha256=$debian_sha256
  if [[ -z $url ]]; then
    url=https://github.com/llvm/llvm-project/releases/download/llvmorg-$llvm_version/llvm-project-$llvm_version.src.tar.xz
    sha256=$release_sha256
  fi
  download "$url" "$llvm_source.tar.xz"
  check_sha256 "$llvm_source.tar.xz" "$sha256"
  rm -rf "$llvm_source.partial"
  mkdir "$llvm_source.partial"
  tar -xf "$llvm_source.tar.xz" -C "$llvm_source.partial" --strip-components=1 \
    --wildcards --no-wildcards-match-slash --exclude='*/llvm/test' \
    '*/llvm' '*/mlir' '*/cmake' '*/third-party'
  mv "$llvm_source.partial" "$llvm_source"
  rm "$llvm_source.tar.xz"
)
