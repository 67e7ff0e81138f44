# shellcheck shell=bash
# The commands that a checkout and a release share. The script that sources this sets root, and
# defines `find_build kit|portal`, which sets current to the folder of that build.

# shellcheck source=agents/src/main/sh/base.sh
source "${BASH_SOURCE[0]%/*}/base.sh"

examples=${root:?}/docs/examples
current=

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { printf '%s\n' "$output" >&2 && return 1; }
}

# Installs Debian packages, or says what to install where it cannot.
install() {
  local as_root=() answer
  ! is_doctor || lack build "building this checkout needs $*" "apt-get install $*, or use a release"
  have apt-get || die "please install what Debian calls: $*"
  if ((EUID != 0)); then
    local by_hand="please have these installed: apt-get install $*"
    { have sudo && [[ -t 0 ]]; } || die "$by_hand"
    read -r -p "gridspan: install $* with sudo? [Y/n] " answer
    [[ $answer != [Nn]* ]] || die "$by_hand"
    sudo -v
    as_root=(sudo)
  fi
  say "installing $*"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update; the lists may do all the same.
  quietly "${apt[@]}" update || true
  quietly "${apt[@]}" install -y --no-install-recommends "$@" || die "could not install $*"
}

need_java() {
  have "$java" || [[ -n ${JAVA_HOME:-} ]] || install default-jre-headless
  have "$java" || die "JAVA_HOME is $JAVA_HOME, which holds no Java"
}

start() {
  find_build kit
  need_java
  exec "$current/gridspan" "$@"
}

# Whether `gridspan up` with these arguments would run sites on this machine.
has_local_sites() {
  local data=${XDG_DATA_HOME:-${HOME:-}/.local/share}/gridspan/portal
  while (($# > 0)); do
    case $1 in
      --data) data=${2:-} ;;
      --data=*) data=${1#*=} ;;
    esac
    shift
  done
  [[ -n ${GRIDSPAN_LOCAL_SITES-a} ]] && ! grep -qsiE '^\s*local-sites\s*=\s*$' "$data/portal.conf"
}

has_package() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# What the portal builds portable ranks with, and what its local sites need. It starts without them
# too, and a site's page or a job's log then says what is missing.
want_portal_tools() {
  local missing=() package
  have clang || missing+=(clang)
  have wasm-ld || missing+=(lld)
  have wasm-opt || missing+=(binaryen)
  for package in wasi-libc libclang-rt-dev-wasm32; do
    ! have dpkg-query || has_package "$package" || missing+=("$package")
  done
  have bwrap || missing+=(bubblewrap)
  if has_local_sites "$@"; then
    have cc || missing+=(gcc libc6-dev)
    have c++ || missing+=(g++)
    have gfortran || missing+=(gfortran)
    have make || missing+=(make)
    have mpicc || missing+=(openmpi-bin libopenmpi-dev)
  fi
  ((${#missing[@]} == 0)) || (install "${missing[@]}") || true
}

# Runs one of the commands of the portal's program.
start_portal() {
  local kit options
  [[ $1 != up || " $* " =~ \ (-h|--help|-V|--version)\  ]] || want_portal_tools "$@"
  find_build kit
  kit=$current
  find_build portal
  need_java
  check_java
  read -r -a options <<<"${GRIDSPAN_PORTAL_JAVA_OPTIONS:-}"
  # In the C locale Java damages file names that are not ASCII.
  export LC_ALL=C.UTF-8
  umask 077
  exec "$java" -XX:+UseSerialGC -Xms256m -Xmx1g -XX:-UsePerfData "-Dgridspan.kit=$kit" \
    --enable-native-access=ALL-UNNAMED "${options[@]}" -jar "$current/portal.jar" "$@"
}

example_names() {
  local known=("$examples"/*.c "$examples"/*/main.c)
  basename -s .c "${known[@]%/main.c}" | sort
}

run_example() {
  local name=${1:-heat} mpicc missing=() extra=() status=0
  local sources=("$examples/$name.c") program=$cache/examples/$name
  if [[ $name == -h || $name == --help ]]; then
    printf 'Usage: gridspan example [NAME [ARG...]]\nCompiles an example and runs it on two local sites.\n'
    printf 'NAME is heat by default, or one of: %s\n' "$(example_names | xargs)"
    return
  fi
  [[ ! -f $examples/$name/main.c ]] || sources=("$examples/$name"/*.c "$examples"/common/*.c)
  if [[ $name == */* || ! -f ${sources[0]} ]]; then
    say "there is no example $name; try: $(example_names | xargs)"
    exit 2
  fi
  have cc || missing+=(gcc libc6-dev)
  have mpicc || missing+=(openmpi-bin libopenmpi-dev)
  ((${#missing[@]} == 0)) || install "${missing[@]}"
  mpicc=$(command -v mpicc) || die "the MPI that was installed has no mpicc on PATH"
  mkdir -p "$cache/examples" || die "set GRIDSPAN_CACHE to a folder that can be written"
  if grep -q '<gridspan.h>' "${sources[@]}"; then
    (start header "$program.$$.header")
    extra=(-I "$program.$$.header" "$program.$$.header"/*.c -ldl)
  fi
  # Renamed into place, since another run of this example may be using the old file.
  "$mpicc" -O2 "${sources[@]}" "${extra[@]}" -lm -o "$program.$$" || status=$?
  rm -rf "$program.$$.header"
  ((status == 0)) || exit "$status"
  mv -f "$program.$$" "$program"
  [[ -x $program ]] || die "$cache is mounted noexec; set GRIDSPAN_CACHE to another folder"
  local line=(run --site a:2 --site b:2 -- "$program" "${@:2}")
  printf '+ gridspan%s\n' "$(printf ' %q' "${line[@]}")" >&2
  start "${line[@]}"
}

print_completion() {
  local names
  mapfile -t names < <(example_names)
  start completion "${names[@]/#/--example=}" "$@"
}

run_command() {
  case ${1:-} in
    up | backup | restore) start_portal "$@" ;;
    example) run_example "${@:2}" ;;
    completion) print_completion "${@:2}" ;;
    doctor)
      check_java
      start "$@"
      ;;
    *) start "$@" ;;
  esac
}
