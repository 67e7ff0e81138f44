# shellcheck shell=bash
# The samples of tests/bench-wan, as lines "SERIES SIDE NAME VALUE", and the tables made of them.

# sample SERIES SIDE COMMAND...: keeps the "NAME VALUE" lines that the command prints.
sample() {
  echo "measuring $1: $2" >&2
  "${@:3}" >"$work/output"
  sed "s/^/$1 $2 /" "$work/output" >>"$work/samples"
}

# sample_jobs SERIES "SIDE..." SITES RANKS_PER_SITE PROGRAM...: the sides take turns.
sample_jobs() {
  local side
  for _ in $(seq "$repetitions"); do
    for side in $2; do
      sample "$1" "$side" job "$side" "${@:3}"
    done
  done
}

# figure SERIES SIDE NAME; the side "tuned" is the least of Open MPI's tunings that ran.
figure() {
  local tuning
  if [[ $2 == tuned ]]; then
    for tuning in "${tunings[@]}"; do figure "$1" "$tuning" "$3"; done | sort -g | sed -n 1p
  else
    awk -v key="$1 $2 $3 " 'index($0, key) == 1 { print $4 }' "$work/samples" | median %g
  fi
}

# figures SERIES NAME SIDE...: on one line.
figures() {
  local side
  for side in "${@:3}"; do figure "$1" "$side" "$2"; done | xargs
}

# heading TITLE COLUMN...
heading() {
  echo "| $1 |$(printf ' %s |' "${@:2}")"
  echo "| --- |$(printf ' ---: |%.0s' "${@:2}")"
}
