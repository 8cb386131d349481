service cron stop
