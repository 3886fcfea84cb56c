# What `./dev plots` needs. Nothing else does, so it stays out of the main environment.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - matplotlib-base=3
