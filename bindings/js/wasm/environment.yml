# The WebAssembly compiler. It needs an older clang than the main environment's, so it has its own.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
