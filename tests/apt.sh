# Unpacks Debian packages without root. The script that includes this sets `apt` to a scratch folder.

say() { echo "provide: $*" >&2; }
has() { command -v "$@" >/dev/null; }

# apt_lists [SETTING]... fetches the lists of packages. They and the downloads are our own, and
# apt's hooks, which tend the system's, are off.
apt_lists() {
  mkdir -p "$apt/lists/partial" "$apt/archives/partial"
  printf '%s\n' "Dir::State::Lists \"$apt/lists\";" "Dir::Cache \"$apt\";" \
    'Debug::NoLocking "true";' '#clear APT::Update;' '#clear DPkg;' "$@" >"$apt/config"
  apt-get -c "$apt/config" -qq update --error-on=any >&2 ||
    { say "apt-get could not fetch its lists; run again to retry"; exit 1; }
}

# unpack TREE PACKAGE... unpacks the packages, and what they need that apt takes to be missing.
unpack() {
  local tree=$1 package
  shift
  say "unpacking $* into $tree, once"
  rm -rf "$tree" "$apt"/archives/*.deb
  apt-get -c "$apt/config" -qq install --download-only --reinstall --no-install-recommends "$@" >&2
  for package in "$apt"/archives/*.deb; do
    # The C library must be that of the loader: the system's, unless the tree is a whole system.
    [[ ${package##*/} == libc6_* && " $* " != *" libc6 "* ]] || dpkg -x "$package" "$tree"
  done
}
