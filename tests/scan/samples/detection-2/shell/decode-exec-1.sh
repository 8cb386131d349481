do_work() {
  base64 -d > step.sh <<'EOF'
ZWNobyBoaQ==
EOF
  sh step.sh
}
