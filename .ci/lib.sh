# Shell functions for .ci/run and the scripts that it calls.

step() {
  printf '\n== %s (%d s)\n' "$1" "$SECONDS"
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

debian_install() {
  [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" = $# ] && return
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Starts a throwaway cluster on loopback, names it in HEPHKIT_TEST_POSTGRES, and removes it when the shell exits.
start_postgres() {
  local port
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  postgres_home=$(mktemp -d)
  [ "$(id -u)" != 0 ] || chown postgres "$postgres_home"
  trap 'postgres_tool pg_ctl stop -D data -m immediate -s; rm -rf "$postgres_home"' EXIT
  postgres_tool initdb -D data -U postgres -A trust -E UTF8 >/dev/null
  postgres_tool pg_ctl start -D data -l log -s -o "-h 127.0.0.1 -p $port -k $postgres_home -N 300"
  export HEPHKIT_TEST_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres"
}

# PostgreSQL refuses to run as root.
postgres_tool() (
  tool=$(printf '%s\n' /usr/lib/postgresql/*/bin/"$1" | sort -V | tail -1)
  cd "$postgres_home"
  if [ "$(id -u)" = 0 ]; then runuser -u postgres -- "$tool" "${@:2}"; else "$tool" "${@:2}"; fi
)
