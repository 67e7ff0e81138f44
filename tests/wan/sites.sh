# shellcheck shell=bash
# The part sites: collectives on three and four sites of two ranks. They are small, so that their
# time counts their crossings.

part_sites() {
  local link sites name
  local collectives=(barrier {bcast,reduce,allreduce,gather,scatter,allgather,alltoall}-1KB)
  for link in ${LINKS:-near}; do
    for sites in 3 4; do
      lay "$link" "$sites"
      sample_jobs "$sites-$link" "${tunings[*]} gridspan" "$sites" 2 "$work/cases" "${collectives[@]}"
      heading "$sites sites, $(describe "$link"); in ms" gridspan "Open MPI" "Open MPI, tuned" \
        "One crossing" "gridspan, in crossings"
      for name in "${collectives[@]}"; do
        echo "$name $(figures "$sites-$link" "$name" gridspan default tuned) ${delay_ms[$link]}"
      done | awk '{ printf "| %s | %.1f | %.1f | %.1f | %.1f | %.2f |\n", $1, $2, $3, $4, $5, $2 / $5 }'
      echo
    done
  done
}
