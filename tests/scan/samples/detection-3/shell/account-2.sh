usermod -aG sudo "$USER"
