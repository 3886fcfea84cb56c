# Packages that only the tests of the Python package import. `./dev test` installs them.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2
  - wgpu-py=0.31
  - hypothesis=6
  - ml_dtypes=0.5
