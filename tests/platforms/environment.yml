# What `./dev platforms` needs beside the main environment.
channels:
  - conda-forge
dependencies:
  - bubblewrap=0.11
  - gxx_win-64=15
