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
  export WINEPATH=Z:/usr/x86_64-w64-mingw32/lib # For zlib.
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

# Arguments go to each test program.
check_dawn() {
  local folder=$build/dawn tree=$cache/unstable/usr libraries=/usr/lib/x86_64-linux-gnu suite
  prepare_platforms
  mkdir -p "$work/dawn" # Dawn's headers, without the C library's.
  ln -sfn "$tree"/include/{dawn,webgpu} "$work/dawn"
  side_build "$folder" "$root" g++ -DCMAKE_BUILD_TYPE=None -DUPSWEEP_BUILD_CLI=OFF \
    -DWebGPU_INCLUDE_DIR="$work/dawn" -DWebGPU_LIBRARY="$cache/unstable$libraries/libwebgpu_dawn.so" \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined
  ninja -C "$folder" --quiet gpu_tests host_tests >&2
  for suite in gpu_tests host_tests; do
    unstable env LD_PRELOAD=$libraries/libstdc++.so.6 UPSWEEP_TEST_LANES=8 LP_NATIVE_VECTOR_WIDTH=256 \
      VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json "$folder/bin/$suite" --gtest_brief=1 "$@"
  done
}

# It links to an import library with the names that wgpu-native exports here, and so has no device.
check_mingw() {
  local folder=$build/mingw
  prepare_platforms
  { echo EXPORTS; x86_64-conda-linux-gnu-nm -D --defined-only -j "$prefix/lib/libwgpu_native.so"; } >"$work/wgpu.def"
  x86_64-w64-mingw32-dlltool -d "$work/wgpu.def" -D wgpu_native.dll --output-delaylib "$work/wgpu.a"
  cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_CXX_COMPILER="$tools/bin/x86_64-w64-mingw32-g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_EXE_LINKER_FLAGS=-static -DUPSWEEP_BUILD_TESTS=OFF \
    -DCMAKE_PREFIX_PATH="$prefix" -Dfmt_DIR="$here" \
    -DWebGPU_LIBRARY="$work/wgpu.a" >/dev/null
  ninja -C "$folder" --quiet upsweep >&2
  unstable wine64-stable "$folder/bin/upsweep.exe" --version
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
