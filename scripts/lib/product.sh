# shellcheck shell=bash
# Builds the product in build/. Each function does nothing if it is up to date.

install_npm_packages() {
  local stamp=${root:?}/node_modules/.installed hash
  hash=$(short_hash <"$root/package-lock.json")
  [[ $(cat "$stamp" 2>/dev/null) == "$hash" ]] && return
  say "Installing the npm packages of package-lock.json in node_modules"
  quietly npm npm ci --prefix "$root" --no-audit --no-fund
  echo "$hash" >"$stamp"
}

# configure DIR COMMAND...: runs the CMake command afresh unless it was the last
# one run for that build directory.
configure() {
  local directory=$1
  shift
  [[ $(cat "$directory/command" 2>/dev/null) == "$* $(command -v cmake)" ]] && return
  rm -rf "$directory"
  quietly cmake "$@" -G Ninja -S "$root" -B "$directory"
  echo "$* $(command -v cmake)" >"$directory/command"
}

# Sets mlir_wasm to a prefix with MLIR for WebAssembly.
find_mlir_wasm() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    # The variable may name a native MLIR too, for other projects.
    if grep -qs 'LLVM_HOST_TRIPLE "wasm' "$prefix/include/llvm/Config/llvm-config.h"; then
      mlir_wasm=$(cd "$prefix" && pwd)
      return
    fi
  done
  mlir_wasm=$("$root/scripts/toolchain/mlir-wasm")
}

# copy_if_changed FILE DIR. The copy appears whole, as a server may be reading it.
copy_if_changed() {
  cmp -s "$1" "$2/${1##*/}" && return
  cp "$1" "$2/.new"
  mv "$2/.new" "$2/${1##*/}"
}

build_engine() (
  lock "engine-$(short_hash <<<"$root")"
  find_mlir_wasm
  configure "$root/build/wasm" emcmake cmake -DCMAKE_PREFIX_PATH="$mlir_wasm"
  say "Building the engine"
  ninja -C "$root/build/wasm" -j "$(nproc)" --quiet >&2
  mkdir -p "$root/build/engine"
  for file in engine.wasm engine.mjs op-docs.json; do
    copy_if_changed "$root/build/wasm/wasm-bindings/$file" "$root/build/engine"
  done
  cd "$root" || exit
  example=$(printf '%s\n' examples/*.mlir | LC_ALL=C sort | sed -n 1p)
  starter=build/engine/starter.wasm
  if [[ build/engine/engine.wasm -nt $starter || $example -nt $starter ]]; then
    node scripts/starter/main.ts build/engine/engine.wasm "$example" build/wasm/starter.wasm
    mv build/wasm/starter.wasm "$starter"
  fi
)

build_site() {
  local page=$root/build/site/index.html
  [[ -e $page && -z $(cd "$root" && find web wasm-bindings examples build/engine \
    package-lock.json -newer "$page" -print -quit) ]] && return
  say "Building the page"
  quietly vite "$root/node_modules/.bin/vite" build --config "$root/web/vite.config.ts"
}
