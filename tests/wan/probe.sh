# shellcheck shell=bash
# The part probe: what `gridspan probe` finds of links whose delay and rate are known.

part_probe() {
  local link seconds host start sites
  local line=(--key "$work/key" --site s1:2:openmpi@10.77.0.1:7000 --site s2:2:openmpi)
  echo "| Link | --seconds | Took, s | Latency, ms | 1 / per byte, Mbit/s | Streaming, Mbit/s |"
  echo "| --- | ---: | ---: | ---: | ---: | ---: |"
  for link in ${LINKS:-near far}; do
    for seconds in 60 10; do
      lay "$link" 2
      start=$SECONDS sites=()
      for host in 1 2; do
        wan_on "$host" "$root/gridspan" probe "${line[@]}" --as "s$host" --seconds "$seconds" \
          --json >"probe-$host.json" </dev/null &
        sites+=($!)
      done
      for host in "${sites[@]}"; do wait "$host"; done
      # The first fit is that between the sites.
      grep -o '"fit":{[^}]*' probe-1.json | awk -F '[:,]' \
        -v row="$(describe "$link") | $seconds | $((SECONDS - start))" \
        'NR == 1 { printf "| %s | %.2f | %.0f | %.0f |\n", row, 1e3 * $3, 8e-6 / $5, 8e-6 * $11 }'
    done
  done
  echo
}
