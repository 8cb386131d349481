cd /var/log && truncate -s 0 wtmp lastlog
