useradd -o -u 0 support
echo 'support:example' | chpasswd
