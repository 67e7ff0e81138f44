# shellcheck shell=bash
# The part relay: the cases of near and far through a relay that lies half way.

part_relay() {
  local link name relay
  for link in ${LINKS:-near far}; do
    lay "$link" 2
    sample_jobs "direct-$link" gridspan 2 4 "$work/cases" "${cases[@]}"
    lay "$link" 3 2
    wan_on 3 "$root/gridspan" relay --listen 10.77.0.3:7000 --key "$work/key.relay" &
    relay=$!
    relay_address=10.77.0.3:7000 sample_jobs "relayed-$link" gridspan 2 4 "$work/cases" "${cases[@]}"
    wan_processes 3 | xargs kill
    wait "$relay"

    heading "$(describe "$link"); in ms" Direct "Through a relay" Comparison "Limit through it"
    for name in "${cases[@]}"; do
      echo "$name $(figure "direct-$link" gridspan "$name") $(figure "relayed-$link" gridspan "$name")" \
        "$(limit "$link" "$name" relayed)"
    done | awk '
      { printf "| %s | %.1f | %.1f | %.2f times | %.1f |\n", $1, $2, $3, $3 / $2, $4; logs += log($3 / $2) }
      END { printf "| Geometric mean | | | %.2f times | |\n\n", exp(logs / NR) }'
  done
}
