echo "nameserver 192.0.2.1" | sudo tee /etc/resolv.conf >/dev/null
