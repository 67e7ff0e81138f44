# shellcheck shell=bash
# A portal for one benchmark, which ends with the script. Its folder is $work. It needs $root.

work=$(mktemp -d)
portal=""
finish() {
  [[ -z $portal ]] || { kill "$portal" && wait "$portal"; } || true
  rm -rf "$work"
}
trap finish EXIT
die() { echo "gridspan: $*" >&2 && exit 1; }

# Exports its GRIDSPAN_URL and GRIDSPAN_TOKEN.
start_portal() {
  env -u GRIDSPAN_DATABASE_URL "${root:?}/gridspan" up --port 0 --data "$work/data" &>"$work/log" &
  portal=$!
  until [[ -s $work/data/admin-token ]]; do
    kill -0 "$portal" 2>/dev/null || { portal="" && die "the portal ended: $(<"$work/log")"; }
    sleep 0.2
  done
  GRIDSPAN_URL=$(sed -n 's/^The portal is at \([^,]*\),.*/\1/p' "$work/log")
  GRIDSPAN_TOKEN=$(<"$work/data/admin-token")
  export GRIDSPAN_URL GRIDSPAN_TOKEN
  echo "Authorization: Bearer $GRIDSPAN_TOKEN" >"$work/header"
}

api() { curl -sS --fail-with-body -H "@$work/header" "$GRIDSPAN_URL/api/v1/$1" "${@:2}"; }
