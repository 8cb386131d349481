echo /tmp/job | at now + 1 minute
