routine() {
  for name in docker crio/crio; do
    endpoint="/var/run/${name}.sock"
    [ -S "$endpoint" ] && socat - "UNIX-CONNECT:$endpoint"
  done
}
