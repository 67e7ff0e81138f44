# shellcheck shell=bash
# The links of tests/bench-wan, and how a job starts on them under gridspan and under Open MPI.

declare -A delay_ms=([near]=20 [far]=50) rate_mbit=([near]=200 [far]=1000)
tunings=(default eager hierarchical)
relay_address=

describe() { echo "${delay_ms[$1]} ms one way, ${rate_mbit[$1]} Mbit/s"; }

# lay LINK HOSTS [LEGS]: a new network, on which a path of so many legs has the link's delay.
lay() {
  wan_down
  wan_up "$work" "$2" $((delay_ms[$1] / ${3:-1})) "${rate_mbit[$1]}"
}

compile() { mpicc.openmpi -O2 "$root/tests/src/test/c/bench_wan_$1.c" -lm -o "$work/$1"; }

# job gridspan|TUNING SITES RANKS_PER_SITE PROGRAM...; site N is on host N.
job() {
  if [[ $1 == gridspan ]]; then gridspan_job "${@:2}"; else open_mpi_job "$@"; fi </dev/null
}

# The sites meet at relay_address, if it is set.
gridspan_job() {
  local host line=(--key "$work/key") sites=() site
  [[ -z $relay_address ]] || line+=(--relay "$relay_address")
  for ((host = 1; host <= $1; host++)); do
    site=s$host:$2:openmpi
    [[ -n $relay_address ]] || site+=@10.77.0.$host:7000
    line+=(--site "$site")
  done
  for ((host = 1; host <= $1; host++)); do
    wan_on "$host" "$root/gridspan" run "${line[@]}" --as "s$host" -- "${@:3}" &
    sites+=($!)
  done
  for site in "${sites[@]}"; do wait "$site"; done
}

# The tuning "eager" sends without a rendezvous, and "hierarchical" adds collectives by host.
open_mpi_job() {
  local limit options=(--mca plm_rsh_agent "$root/tests/wan/rsh" --mca plm_rsh_no_tree_spawn 1
    --mca pml ob1 --mca btl "self,vader,tcp" --mca btl_tcp_if_include wan --mca oob_tcp_if_include wan
    --mca mpi_yield_when_idle 1 --bind-to none --oversubscribe)
  for limit in eager_limit rndv_eager_limit max_send_size; do
    [[ $1 == default ]] || options+=(--mca "btl_tcp_$limit" $((32 << 20)))
  done
  [[ $1 != hierarchical ]] || options+=(--mca coll_han_priority 100)
  WAN_NAME=$wan_name wan_on 1 mpirun.openmpi "${options[@]}" \
    -H "$(seq -s, -f "10.77.0.%g:$3" "$2")" -n $(($2 * $3)) "${@:4}"
}
