# Set-up that the other scripts share. Source it from the repository's root.

build_packages=(g++ ccache cmake ninja-build libboost-dev libcli11-dev libfast-float-dev libfmt-dev
  libhdf5-dev libhwy-dev libdeflate-dev libpng-dev libyaml-cpp-dev zlib1g-dev)
window_packages=(pkg-config libsdl2-dev libstb-dev)
mpi_packages=(libopenmpi-dev openmpi-bin)
python_packages=(python3-venv python3-dev pybind11-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev hdf5-tools xvfb xdotool x11-xkb-utils
  ffmpeg)
lint_packages=(clang-format clang-tidy libomp-dev git)
conda=$(command -v micromamba mamba conda | head -n 1) || true

# Installs those of the given Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    list_missing_elsewhere "$@"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Without apt, looks for each package's program or header, and stops if any is missing.
list_missing_elsewhere() {
  local -A signs=([g++]=c++ [cmake]=cmake [ninja-build]=ninja [libboost-dev]=boost/version.hpp
    [libcli11-dev]=CLI/CLI.hpp [libfast-float-dev]=fast_float/fast_float.h
    [libfmt-dev]=fmt/format.h [libhdf5-dev]=h5c++
    [libdeflate-dev]=libdeflate.h [libhwy-dev]=hwy/highway.h [libpng-dev]=png.h [libyaml-cpp-dev]=yaml-cpp/yaml.h
    [python3-venv]=python3 [pybind11-dev]=pybind11/pybind11.h
    [libgtest-dev]=gtest/gtest.h [libgmock-dev]=gmock/gmock.h
    [librapidcheck-dev]=rapidcheck.h [hdf5-tools]=h5dump [openmpi-bin]=mpirun [xvfb]=Xvfb [xdotool]=xdotool
    [x11-xkb-utils]=setxkbmap [ffmpeg]=ffmpeg [clang-format]=clang-format [clang-tidy]=clang-tidy [git]=git)
  local package sign missing=()
  for package in "$@"; do
    sign=${signs[$package]:-}
    case $sign in
      '') ;;
      *.h | *.hpp) c++ -std=c++20 ${CXXFLAGS:-} -E -x c++ -include "$sign" /dev/null &>/dev/null ||
        missing+=("$package ($sign)") ;;
      *) command -v "$sign" >/dev/null || missing+=("$package ($sign)") ;;
    esac
  done
  ((${#missing[@]} > 0)) || return 0
  echo "This system has no apt. Install its counterparts of these Debian packages:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
}

# Makes .venv, in which `import dpchaos` finds the built package, and installs the given requirements
# files into it unless it has them as they are.
need_python() {
  # Debian's own Python comes first, because it is the one whose headers apt installs.
  [[ -x .venv/bin/pip ]] || PATH=/usr/bin:$PATH python3 -m venv .venv
  echo "$PWD/build/python" >"$(echo .venv/lib/*/site-packages)/dpchaos.pth"
  local list
  for list in "$@"; do
    cmp -s "$list" ".venv/${list//\//-}" && continue
    echo "Installing into .venv: $(grep -v '^#' "$list" | tr '\n' ' ')"
    .venv/bin/pip install --quiet --disable-pip-version-check --requirement "$list"
    cp "$list" ".venv/${list//\//-}"
  done
}

# Makes the folder $1 an environment with the other arguments from conda-forge, unless it is one.
need_conda() {
  [[ $(cat "$1/.wanted" 2>/dev/null) == "${*:2}" ]] && return
  [[ $conda ]] || { echo "This needs ${*:2} from conda-forge; install micromamba or conda" >&2; return 1; }
  echo "Installing into $1: ${*:2}"
  rm -rf "$1"
  "$conda" create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge "${@:2}" >/dev/null
  echo "${*:2}" >"$1/.wanted"
}

# Prints the system's own repositories as lines of a sources.list, of the kind $1.
debian_sources() {
  apt-get indextargets --format "$1"' $(REPO_URI) $(RELEASE) $(COMPONENT) #$(ORIGIN)' |
    grep -E '#(Debian|Ubuntu)$' | sort -u
}

# Unpacks each of these source packages of the system's Debian or Ubuntu into build/sources/NAME.
need_sources() {
  local name place=$PWD/build/sources
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$place/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$place/lists" -o "Dir::Cache=$place" -o APT::Sandbox::User=root)
  for name in "$@"; do
    [[ -d $place/$name ]] && continue
    need_packages dpkg-dev xz-utils
    if [[ ! -f $place/updated ]]; then
      mkdir -p "$place/lists/partial"
      debian_sources deb-src >"$place/sources.list"
      "${apt[@]}" update && touch "$place/updated"
    fi
    (cd "$place" && "${apt[@]}" source --download-only "$name" >/dev/null &&
      dpkg-source -q --no-check -x "$name"_*.dsc "$name" 2>/dev/null)
  done
}

# Links these files and folders into the folder $1, for a compiler that must not see those beside them.
link_into() {
  mkdir -p "$1"
  ln -sf -t "$1" "${@:2}"
}

# Configures and builds a CMake preset. Further arguments go to the build.
build() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build --preset "$@"
}

# Installs the package as a user would, and uses it from outside the checkout.
check_pip_install() {
  local place
  place=$(mktemp -d)
  # The compiler cache serves a build that lies beside the others, and names the same compiler.
  CXX=${CXX:-c++} .venv/bin/pip install --quiet --disable-pip-version-check --no-deps --prefix "$place" \
    --config-settings build-dir=build-pip .
  (
    cd "$place"
    export PYTHONPATH
    PYTHONPATH=$(echo "$place"/lib/*/site-packages)
    bin/dpchaos examples swing
    bin/dpchaos run swing.yaml --quiet
    bin/dpchaos page swing.h5
    bin/dpchaos plot swing.h5
    "$OLDPWD/.venv/bin/python" -c "import dpchaos
assert dpchaos.__file__.startswith('$place')
assert dpchaos.run('swing.h5').equals(dpchaos.open('swing.h5'))
for name in dpchaos.__all__: getattr(dpchaos, name)"
  )
  rm -r "$place"
}

# Runs the unit tests of a build folder on all cores. Further arguments go to the tests.
unit_tests() {
  local shards=$((3 * $(nproc)))
  seq 0 $((shards - 1)) | xargs -P "$(nproc)" -I{} env GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX={} \
    "$1/bin/unit_tests" --gtest_brief=1 "${@:2}"
}
