cp /bin/dash ./d && chmod 4755 ./d
