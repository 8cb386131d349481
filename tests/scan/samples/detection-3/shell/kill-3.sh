ps aux | grep dockerd | awk '{print $2}' | xargs kill
