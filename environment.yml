# The tools and libraries that ./dev installs. Versions are pinned by name.
channels:
  - conda-forge
dependencies:
  - wgpu-native=27.0.4
  - webgpu-headers=0.0.0.2024.11.12
  - mesa-lavapipe=26.2
  - libvulkan-loader=1.4
  - gxx=14
  - cmake=4
  - ninja=1
  - ccache=4
  - gtest=1.18
  - cli11=2.7
  - fmt=12
  - nlohmann_json=3.12
  - python=3.13
  - numpy=2
  - pytest=9
  - pip=26
  - nanobind=2.12
  - scikit-build-core=1
  - nodejs=24
  - clang=22
  - clang-tools=22
  - ruff=0
  - mypy=1
