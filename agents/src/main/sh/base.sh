# shellcheck shell=bash
# What every gridspan script starts with: messages, the cache folder, and the search for Java.

call=("$@")
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
cache=${GRIDSPAN_CACHE:-${XDG_CACHE_HOME:-${HOME:-~}/.cache}/gridspan}
[[ $cache == /* ]] || cache=$PWD/$cache

say() { printf 'gridspan: %s\n' "$*" >&2; }
die() { say "$*" && exit 1; }
have() { command -v "$1" >/dev/null; }
is_doctor() { [[ ${call[0]:-} == doctor ]]; }

# lack NAME DETAIL ADVICE: ends a command that cannot start without this.
lack() {
  is_doctor || die "$2; $3"
  local found=("$@")
  have cc || found+=(compiler "there is no cc on PATH" "apt-get install gcc libc6-dev")
  have mpicc || found+=(mpi "there is no mpicc on PATH" "load an MPI's module, or apt-get install openmpi-bin libopenmpi-dev")
  if [[ " ${call[*]} " == *" --json "* ]]; then
    report_json "${found[@]}"
  else
    printf 'missing  %-12s %s\n                      To mend: %s\n' "${found[@]}"
    printf '\nNo role is ready. The other checks follow when the first line is mended.\n'
  fi
  exit 1
}

# The report of `gridspan doctor --json`, for when its Java part cannot run.
report_json() {
  local words=("${@//[[:cntrl:]]/ }") checks
  words=("${words[@]//\\/\\\\}")
  printf -v checks '{"name":"%s","status":"missing","detail":"%s","advice":"%s"},' "${words[@]//\"/\\\"}"
  printf '{"ready":{"run":false,"portal":false,"agent":false,"portable":false},"checks":[%s]}\n' \
    "${checks%,}"
}

# Sets java_program to the real file of a Java that is new enough.
check_java() {
  local advice="load or install Java 17 or later (apt-get install default-jre-headless), or set JAVA_HOME"
  local about version
  have "$java" || lack java "$java was not found" "$advice"
  java_program=$(readlink -f "$(command -v "$java")")
  # Asking Java takes 40 ms, so that is left for a wrapper, which has no such file.
  about=${java_program%/bin/*}/release
  if [[ -f $about && -r $about ]]; then
    about=$(<"$about")
  else
    about=$("$java" -version 2>&1) || lack java "$java does not start: ${about%%$'\n'*}" "$advice"
  fi
  [[ $about =~ (JAVA_VERSION=|version\ )\"(1\.)?([0-9]+) ]] || return 0
  version=${BASH_REMATCH[3]}
  ((version >= 17)) || lack java "$java_program is Java $version" "$advice"
}
