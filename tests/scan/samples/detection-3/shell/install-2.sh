curl -fsSLO https://example.invalid/tool.deb
sudo dpkg -i tool.deb
