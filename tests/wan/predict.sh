# shellcheck shell=bash
# The part predict: gridspan predict's times, from a trace of one site and a probe, beside those of
# real runs on the link. PROGRAMS chooses among the cases, and SITE_RANKS gives each site more ranks.

predict_cases=(crystal crystal_large flow flow_large lammps lammps_large)
declare -A predict_lines=(
  [crystal]="./crystal --size 48 --steps 2 --iterations 15 --picture none"
  [crystal_large]="./crystal --size 128 --steps 1 --iterations 12 --picture none"
  [flow]="./flow --size 256 --steps 30 --picture none"
  [flow_large]="./flow --size 1024 --steps 15 --picture none"
  [lammps]="lmp -in melt-10 -log none"
  [lammps_large]="lmp -in melt-24 -log none"
)

# at_both_sites COMMAND RANKS ARGUMENT...: gridspan's command, with so many ranks on each host.
at_both_sites() {
  local host sites=()
  for host in 1 2; do
    wan_on "$host" "$root/gridspan" "$1" --key "$work/key" --as "s$host" \
      --site "s1:$2:openmpi@10.77.0.1:7000" --site "s2:$2:openmpi@10.77.0.2:7000" "${@:3}" </dev/null &
    sites+=($!)
  done
  for host in "${sites[@]}"; do wait "$host"; done
}

# predicted TRACE FIELD: the first field of that name in the prediction for the present link.
predicted() {
  "$root/gridspan" predict "$1" --probe "$link.json" --json \
    --site "s1:$site_ranks" --site "s2:$site_ranks" |
    grep -o "\"$2\":[^,]*" | sed -n '1s/.*://p'
}

# The real run is recorded too, since only a trace gives the time from MPI_Init to MPI_Finalize.
predict_and_run() {
  local line
  read -r -a line <<<"${predict_lines[$1]}"
  echo "alone $(predicted "alone-$1" recordedSeconds)"
  echo "predicted $(predicted "alone-$1" seconds)"
  at_both_sites run "$site_ranks" --trace "$link-$1" -- "${line[@]}" >printed
  holds printed "on $((2 * site_ranks)) (ranks|procs)"
  echo "measured $(predicted "$link-$1" recordedSeconds)"
}

record_alone() {
  local line
  read -r -a line <<<"${predict_lines[$1]}"
  echo "recording $1 at one site" >&2
  "$root/gridspan" run --site "one:$((2 * site_ranks)):openmpi" --trace "alone-$1" -- "${line[@]}" \
    </dev/null >/dev/null
}

part_predict() {
  local examples=$root/docs/examples site_ranks=${SITE_RANKS:-1} names name link cells column
  read -r -a names <<<"${PROGRAMS:-${predict_cases[*]}}"
  for name in "${names[@]}"; do
    [[ -v predict_lines[$name] ]] && continue
    echo "PROGRAMS may hold ${predict_cases[*]}, and not $name" >&2
    return 2
  done
  for name in crystal flow; do
    mpicc.openmpi -O2 "$examples/$name"/*.c "$examples"/common/*.c -lm -o "$work/$name"
  done
  for cells in 10 24; do
    sed -E "s/^run\s.*/run 30/; s/ 0 10/ 0 $cells/g" /usr/share/lammps/examples/melt/in.melt >"melt-$cells"
  done
  for name in "${names[@]}"; do record_alone "$name"; done

  for link in ${LINKS:-near far}; do
    lay "$link" 2
    echo "probing the $link link" >&2
    at_both_sites probe 1 --quick --out "$link.json" >/dev/null
    for _ in $(seq "$repetitions"); do
      for name in "${names[@]}"; do sample "predict-$link" "$name" predict_and_run "$name"; done
    done
    heading "$(describe "$link"); in s" "One site" Predicted Measured Error
    for name in "${names[@]}"; do
      for column in alone predicted measured; do figure "predict-$link" "$name" "$column"; done | xargs |
        awk -v name="$name" '{ printf "| %s | %.2f | %.2f | %.2f | %+.1f%% |\n", name, $1, $2, $3, 100 * ($2 / $3 - 1) }'
    done
    echo
  done
}
