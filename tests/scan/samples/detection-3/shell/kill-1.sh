for name in sshd systemd-journald; do
    pids=$(pgrep "$name")
    [ -n "$pids" ] && kill -9 $pids
done
