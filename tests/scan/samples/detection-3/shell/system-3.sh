remove_file() {
    local path="$1"
    if [ -e "$path" ]; then
        rm -f "$path" && echo "removed $path"
    fi
}
remove_file "/boot/grub/grub.cfg"
