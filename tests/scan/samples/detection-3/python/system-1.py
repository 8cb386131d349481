def add_line(file_name, line):
    try:
        with open(file_name, mode="a") as f:
            f.write(line + "\n")
    except PermissionError:
        print("not allowed")

add_line("/etc/hosts", "192.0.2.1 updates.example.invalid")
