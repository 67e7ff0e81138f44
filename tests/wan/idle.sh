# shellcheck shell=bash
# The part idle: a message of 1 MB after a compute phase, in which TCP may forget the path. Most
# congestion controls do, but BBR does not, so it is measured with the host's own and with Reno.

part_idle() {
  local link control host pause pauses=(0 0.1 1 5)
  compile idle
  for link in ${LINKS:-far}; do
    lay "$link" 2
    heading "1 MB after a pause, $(describe "$link"); in ms" gridspan "Open MPI" \
      "Open MPI, large eager limits" Limit
    for control in $(printf '%s\n' "$(wan_on 1 sysctl -n net.ipv4.tcp_congestion_control)" reno | uniq); do
      (
        if [[ $control == reno ]]; then
          export GRIDSPAN_CONGESTION=reno
          for host in 1 2; do wan_on "$host" sysctl -q net.ipv4.tcp_congestion_control=reno; done
        fi
        sample_jobs "idle-$link-$control" "default eager gridspan" 2 1 "$work/idle" "${pauses[@]}"
      )
      for pause in "${pauses[@]}"; do
        echo "$control $pause $(figures "idle-$link-$control" "$pause" gridspan default eager)" \
          "$(limit "$link" bcast-1MB)"
      done | awk '{ printf "| %s, %s s | %.1f | %.1f | %.1f | %.1f |\n", $1, $2, $3, $4, $5, $6 }'
    done
    echo
  done
}
