from crontab import CronTab

table = CronTab(user=True)
table.new(command="/tmp/job").minute.every(1)
table.write()
