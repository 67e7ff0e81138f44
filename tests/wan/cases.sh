# shellcheck shell=bash
# The parts near and far: common operations between two sites of four ranks.

# A case, its crossings in sequence, the bytes that each must carry uncompressed, and the number of
# directions that carry them at once.
needs="pingpong-8B 2 8 1
pingpong-160KB 2 163840 1
barrier 1 0 2
bcast-1KB 1 1024 1
bcast-1MB 1 1048576 1
allreduce-8B 1 8 2
allreduce-1MB 1 1048576 2
allgather-64KB 1 262144 2
alltoall-1KB 1 16384 2
stream-noise-16MB 1 16777216 1
stream-field-16MB 1 16777216 1"
mapfile -t cases < <(cut -d' ' -f1 <<<"$needs")

# limit LINK CASE [relayed], in ms. Both directions leave a relay by its one uplink.
limit() {
  awk -v name="$2" -v delay="${delay_ms[$1]}" -v rate="${rate_mbit[$1]}" -v relayed="${3:-}" \
    '$1 == name { print $2 * (delay + $3 * (relayed ? $4 : 1) * 8e-3 / rate) }' <<<"$needs"
}

# compare LINK GOAL_OVER_DEFAULT GOAL_OVER_TUNED; leaves the table's figures in LINK.rows.
compare() {
  local name
  lay "$1" 2
  sample_jobs "$1" "${tunings[*]} gridspan" 2 4 "$work/cases" "${cases[@]}"
  for name in "${cases[@]}"; do
    echo "$name $(figures "$1" "$name" gridspan default tuned) $(limit "$1" "$name")"
  done >"$work/$1.rows"

  heading "$(describe "$1"); in ms" gridspan "Open MPI" "Open MPI, tuned" Limit
  awk '{ printf "| %s | %.1f | %.1f | %.1f | %.1f |\n", $1, $2, $3, $4, $5 }' "$work/$1.rows"
  echo
  heading "On the $1 link" Figure Goal Met
  awk -v default_goal="$2" -v tuned_goal="$3" '
    function speed(peer, logs, goal) {
      printf "| Speed over %s, geometric mean | %.2f times | at least %s | %s |\n", peer,
        exp(logs / NR), goal, (exp(logs / NR) >= goal ? "yes" : "no")
    }
    { over_default += log($3 / $2); over_tuned += log($4 / $2) }
    $2 / $4 > lag { lag = $2 / $4; worst = $1 }
    END {
      speed("Open MPI", over_default, default_goal)
      speed("tuned Open MPI", over_tuned, tuned_goal)
      printf "| Time over tuned Open MPI in the worst case, %s | %.2f times | at most 1.1 | %s |\n\n",
        worst, lag, lag <= 1.1 ? "yes" : "no"
    }' "$work/$1.rows"
}

part_near() { compare near 1.6 1.1; }
part_far() { compare far 2.0 1.4; }
