# `./dev platforms`, which includes this file: the checks that need more than ./dev test may.

here=$root/tests/platforms

work=$cache/platforms

unstable() { "$here/unstable" "$cache/unstable" "$@"; }

# Puts bubblewrap and MinGW on PATH, and unpacks Debian's unstable suite.
prepare_platforms() {
  prepare_node
  tools=$(environment "$here/environment.yml")
  export PATH=$PATH:$tools/bin
  locked "$cache/unstable.lock" unstable true
  mkdir -p "$work/wine"
  export WINEPREFIX=$work/wine WINEDEBUG=-all XDG_RUNTIME_DIR=/tmp
  export WINEDLLOVERRIDES='d3dcompiler_47=n;mscoree,mshtml=' # Microsoft's FXC, and no installers.
}

check_compilers() {
  prepare default_kernels
  prepare_platforms
  if [[ ! $work/naga/debug/translate -nt $here/compilers/naga/main.rs ]]; then
    cp -r "$here/compilers/naga" "$work" # Cargo writes a lock file beside its manifest.
    unstable /usr/bin/env PATH=/usr/bin CARGO_HOME="$work/cargo" RUSTFLAGS=-Clinker=gcc \
      cargo build --quiet --offline --manifest-path "$work/naga/Cargo.toml" --target-dir "$work/naga" \
      --config 'source.crates-io.replace-with="debian"' \
      --config 'source.debian.directory="/usr/share/cargo/registry"'
  fi
  [[ $work/hlsl.exe -nt $here/compilers/hlsl.cpp ]] ||
    x86_64-w64-mingw32-g++ -std=c++20 -static "$here/compilers/hlsl.cpp" -o "$work/hlsl.exe"
  # One server for all compiles saves starting Wine for each.
  unstable bash -c '/usr/lib/*/wine/wineserver -p; wine64-stable wineboot; exec "$@"' - \
    python -B "$here/compilers/report.py" "$work" "$@"
}

# Emscripten links unoptimised programs with the system libraries that come prebuilt.
check_browser() {
  local folder=$build/browser emscripten
  [[ -e ${1:-}/src/webgpu.cpp ]] || die "name the folder of emdawnwebgpu that has src/webgpu.cpp"
  prepare_tools
  emscripten=$(environment "$root/bindings/js/wasm/environment.yml")
  PATH=$emscripten/bin:$PATH emcmake cmake -S "$here/browser" -B "$folder" -G Ninja \
    --log-level=WARNING -DWebGPU_EMDAWN_DIR="$(cd "$1" && pwd)" >/dev/null
  PATH=$emscripten/bin:$PATH EM_COMPILER_WRAPPER=ccache ninja -C "$folder" --quiet >&2
  cd "$root"
  UPSWEEP_PROGRAMS=$folder node --test "$here/browser/programs.test.js"
}

declare -F "check_${1:-}" >/dev/null || die "platforms takes browser, compilers, dawn or mingw"
"check_$1" "${@:2}"
