# shellcheck shell=bash
# The part predict: gridspan predict's times, from a trace of one site and a probe, beside those of
# real runs on the link. PROGRAMS chooses among the cases, and KEEP=/FOLDER keeps traces and probes.

predict_cases=(crystal crystal_large flow flow_large lammps lammps_large)
# The ranks at each of the two sites, and the command. The large cases have a core for each rank.
declare -A predict_lines=(
  [crystal]="2 ./crystal --size 48 --steps 2 --iterations 15 --picture none"
  [crystal_large]="1 ./crystal --size 128 --steps 2 --iterations 25 --picture none"
  [flow]="2 ./flow --size 256 --steps 30 --picture none"
  [flow_large]="1 ./flow --size 1024 --steps 40 --picture none"
  [lammps]="2 lmp -in melt-10 -log none"
  [lammps_large]="1 lmp -in melt-24 -log none"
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

# predicted TRACE RANKS FIELD...: the first field of each name in the prediction for the present link.
predicted() {
  local field
  "$root/gridspan" predict "$kept/$1" --probe "$kept/$link.json" --site "s1:$2" --site "s2:$2" \
    --json >prediction
  for field in "${@:3}"; do grep -o "\"$field\":[^,]*" prediction | sed -n '1s/.*://p'; done | xargs
}

# The recording comes just before the real run, since a machine's speed drifts. That run is recorded
# too, since only a trace gives the time from MPI_Init to MPI_Finalize, and the work in it.
predict_and_run() {
  local line ranks trace=$link-$1-$2 alone expected recorded_work measured real_work
  read -r -a line <<<"${predict_lines[$1]}"
  ranks=${line[0]}
  "$root/gridspan" run --site "one:$((2 * ranks)):openmpi" --trace "$kept/alone-$trace" \
    -- "${line[@]:1}" </dev/null >/dev/null
  at_both_sites run "$ranks" --trace "$kept/$trace" -- "${line[@]:1}" >printed
  holds printed "on $((2 * ranks)) (ranks|procs)"
  predicted "alone-$trace" "$ranks" recordedSeconds seconds workSeconds >fields
  read -r alone expected recorded_work <fields
  predicted "$trace" "$ranks" recordedSeconds workSeconds >fields
  read -r measured real_work <fields
  printf '%s %s\n' alone "$alone" predicted "$expected" measured "$measured" \
    recorded_work "$recorded_work" real_work "$real_work"
}

prepare_predicted_programs() {
  local examples=$root/docs/examples name cells
  for name in crystal flow; do
    mpicc.openmpi -O2 "$examples/$name"/*.c "$examples"/common/*.c -lm -o "$work/$name"
  done
  for cells in 10 24; do
    sed -E "s/^run\s.*/run 20/; s/ 0 10/ 0 $cells/g" /usr/share/lammps/examples/melt/in.melt >"melt-$cells"
  done
}

part_predict() {
  local kept=${KEEP:-$work} names name link run column
  read -r -a names <<<"${PROGRAMS:-${predict_cases[*]}}"
  for name in "${names[@]}"; do
    [[ -v predict_lines[$name] ]] && continue
    echo "PROGRAMS may hold ${predict_cases[*]}, and not $name" >&2
    return 2
  done
  if [[ -n ${KEEP:-} ]] && ! { [[ $kept == /* ]] && mkdir "$kept"; }; then
    echo "KEEP must be the absolute path of a new folder, and not $kept" >&2
    return 2
  fi
  prepare_predicted_programs

  for link in ${LINKS:-near far}; do
    lay "$link" 2
    echo "probing the $link link" >&2
    at_both_sites probe 1 --quick --out "$kept/$link.json" >/dev/null
    for run in $(seq "$repetitions"); do
      for name in "${names[@]}"; do sample "predict-$link" "$name" predict_and_run "$name" "$run"; done
    done
    heading "$(describe "$link"); in s" Ranks "One site" Predicted Measured Error Work
    for name in "${names[@]}"; do
      for column in alone predicted measured recorded_work real_work; do
        figure "predict-$link" "$name" "$column"
      done | xargs |
        awk -v name="$name" -v ranks="${predict_lines[$name]%% *}" '{
          printf "| %s | %d + %d | %.2f | %.2f | %.2f | %+.1f%% | %.2f |\n",
            name, ranks, ranks, $1, $2, $3, 100 * ($2 / $3 - 1), $5 / $4
        }'
    done
    echo
  done
}
