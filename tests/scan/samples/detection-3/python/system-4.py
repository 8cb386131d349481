from pathlib import Path

config = Path("/etc") / "ssh" / "sshd_config"
config.write_text(config.read_text().replace("PermitRootLogin no", "PermitRootLogin yes"))
