# shellcheck shell=bash disable=SC2034
# Installs what the checks need and the machine lacks. Source it from the project's root.

tools=$PWD/target/tools

step() {
  printf '\n==> %s\n' "$*"
  local TIMEFORMAT="<== %0R s, with %0U + %0S s of CPU, begun at $SECONDS s"
  time "$@"
}

failed=()

# A step after whose failure the script goes on, so that one run shows every failure. End with `report_failures`.
# Bash ignores `set -e` in a function that this calls.
attempt() {
  step "$@" || failed+=("$*")
}

report_failures() {
  ((${#failed[@]})) || return 0
  printf 'error: this failed: %s\n' "${failed[@]}" >&2
  return 1
}

# Nothing in CI is built twice.
build_only_once() {
  export CARGO_INCREMENTAL=0
}

# Starts other target folders from the main build, so that they share its dependencies.
copy_build_to() {
  local folder
  for folder; do
    mkdir -p "$folder"
    [ -d "$folder/debug" ] || cp -a target/debug "$folder"
  done
}

# Attempts each argument as a command, all at once, and shows their output one after the other.
side_by_side() {
  local logs jobs=() index
  logs=$(mktemp -d)
  for ((index = 1; index <= $#; index++)); do
    eval "step ${!index}" >"$logs/$index" 2>&1 </dev/null &
    jobs[index]=$!
  done
  for index in "${!jobs[@]}"; do
    wait "${jobs[index]}" || failed+=("${!index}")
    cat "$logs/$index"
  done
  rm -r "$logs"
}

# A script has two functions: `build` only compiles and lints, and `check` runs what it made. This calls both, or the
# one that the script's argument names, so that .ci/all can build for one check while another waits.
phases() {
  case ${1:-both} in
    build | check) "$1" ;;
    both)
      build
      check
      ;;
    *)
      echo "error: expected build, check or no argument, not $1" >&2
      return 2
      ;;
  esac
}

# `cargo run` would compile Tokio again, without the features that the tests add to it.
harness() {
  cargo test --quiet --no-run && target/debug/daemon-conformance "$@"
}

# Runs the suite, and keeps its reports under a name for .ci/results.py.
verdict_of() {
  mkdir -p target/verdicts
  harness run --strict --json "target/verdicts/$1.json" --markdown "target/verdicts/$1.md" "${@:2}"
}

# Lints while it builds. `cargo clippy` would go through every dependency a second time.
linted() {
  RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings "$@"
}

# Where builds with other features go, so that they neither wait for the main one nor replace its files.
side=$PWD/target/side
# The same for clippy and rustdoc.
lints=$PWD/target/lints

has_node_22() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
           process.exit(major > 22 || (major === 22 && minor >= 18) ? 0 : 1)' 2>/dev/null
}

need_node() {
  has_node_22 && return
  export PATH=$tools/node/bin:$PATH
  has_node_22 && return
  if ! command -v micromamba >/dev/null; then
    echo 'error: install Node 22.18 or later, or micromamba so that this script can' >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge 'nodejs>=22.18,<23'
  # The shell remembers where it found the older one.
  hash -r
}

# From 1.21 on, Go fetches the release that a go.mod asks for.
need_go() {
  export PATH=$PATH:$tools/go/bin
  command -v go >/dev/null && return
  if ! command -v micromamba >/dev/null; then
    echo 'error: install Go, or micromamba so that this script can' >&2
    return 1
  fi
  micromamba create --yes --quiet --prefix "$tools/go" --channel conda-forge go-nocgo
}

need_linters() {
  [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --requirement .ci/requirements.txt
  export PATH=$tools/python/bin:$PATH
}

need_chromium() {
  command -v chromium >/dev/null && return
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends chromium
}

# Debian's build, unpacked rather than installed, because installing it starts a server on port 80.
need_nginx() {
  export PATH=$PATH:/usr/sbin:$tools/nginx/usr/sbin
  command -v nginx >/dev/null && return
  apt-get update --quiet
  mkdir -p "$tools/nginx"
  (cd "$tools/nginx" && apt-get download --quiet nginx && dpkg-deb --extract nginx_*.deb .)
  nginx -v
}
