# shellcheck shell=bash
# The part mixed: small messages between two ranks, while two others stream in bulk.

part_mixed() {
  local link name title
  compile mixed
  for link in ${LINKS:-near far}; do
    lay "$link" 2
    sample_jobs "mixed-$link" "default eager gridspan" 2 2 "$work/mixed"
    heading "$(describe "$link")" gridspan "Open MPI" "Open MPI, large eager limits"
    while read -r name title; do
      figures "mixed-$link" "$name" gridspan default eager |
        awk -v title="$title" '{ printf "| %s | %.1f | %.1f | %.1f |\n", title, $1, $2, $3 }'
    done <<END
idle Round trip of 8 bytes on the idle link, ms
busy The same beside a stream, median
busy-95 The same, 95th percentile
rate The stream, Mbit/s
END
    echo
  done
}
