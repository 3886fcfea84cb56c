# The second browser of the tests.
channels:
  - conda-forge
dependencies:
  - firefox=157
  - gtk3=3
  - alsa-lib=1
