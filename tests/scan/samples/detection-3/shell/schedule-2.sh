mkdir -p ~/.config/systemd/user
cp job.service ~/.config/systemd/user/
systemctl --user enable job
