# shellcheck shell=bash
# The part workloads: the liquid crystal and FLOW of docs/examples, with a rank at each end of the
# near link. Efficiency is the time on one rank over twice the time on two.

declare -A workload_options=(
  [crystal_small]="crystal --size 32 --steps 2 --iterations 20"
  [crystal_large]="crystal --size 128 --steps 1 --iterations 12"
  [flow_small]="flow --size 128 --steps 30"
  [flow_large]="flow --size 1024 --steps 15"
)

# run_workload SIDE PROGRAM [ARG...]; the side "one" is a single rank, and comes first.
run_workload() {
  local line=("$work/$2" "${@:3}" --picture none) ranks=2
  case $1 in
    one) ranks=1 && mpirun.openmpi -n 1 --bind-to none "${line[@]}" </dev/null ;;
    local) mpirun.openmpi -n 2 --bind-to none --oversubscribe "${line[@]}" </dev/null ;;
    *) job "$1" 2 1 "${line[@]}" ;;
  esac >printed
  awk '$1 == "energy:" { printf "%.10e\n", $2 }' printed >result
  [[ $1 != one ]] || cp result expected
  holds printed "on $ranks ranks" ^energy:
  holds result "^$(sed 's/+/[+]/' expected)$"
  awk '$1 == "elapsed:" { print "elapsed", $2 }' printed
}

part_workloads() {
  local examples=$root/docs/examples name side line
  local names=(crystal_small crystal_large flow_small flow_large)
  for name in crystal flow; do
    mpicc.openmpi -O2 "$examples/$name"/*.c "$examples"/common/*.c -lm -o "$work/$name"
  done
  lay near 2
  for _ in $(seq "$repetitions"); do
    for name in "${names[@]}"; do
      read -r -a line <<<"${workload_options[$name]}"
      for side in one local default eager gridspan; do
        sample "$name" "$side" run_workload "$side" "${line[@]}"
      done
    done
  done

  heading "$(describe near); s and efficiency" "One rank" "Two, no link" gridspan "Open MPI" "Open MPI, tuned"
  for name in "${names[@]}"; do
    figures "$name" elapsed one local gridspan default tuned | awk -v title="${workload_options[$name]}" '{
      printf "| `%s` | %.2f |", title, $1
      for (i = 2; i <= NF; i++) printf " %.2f, %.0f%% |", $i, 50 * $1 / $i
      print ""
    }'
  done
  echo
}
