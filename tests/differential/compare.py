"""Runs seeded cases under runc and maisbx, and prints each difference that docs/compatibility.md does not list.

usage: compare.py configs|commands BUNDLE FIRST_SEED COUNT RUNC MAISBX...
"""

import difflib
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time

import configs

ID = "compared"
# What engines look for in an error.
PHRASES = ["does not exist", "already exists", "not running", "not found in $PATH", "no such file", "permission denied"]

# What the page lists, evened out on both sides. The generator stays clear of the page's other rows.
LISTED_DIFFERENCES = {
    r"/sys/fs/cgroup rw(.* - tmpfs)": r"/sys/fs/cgroup ro\1",
    r"( ro,\S*),nosymfollow": r"\1",
    r" - cgroup systemd ": " - cgroup cgroup ",
    r"(Groups:.*\b9) 9": r"\1",
    r"(/dev/mqueue directory 1777 0):65534": r"\1:0",
}


class Runtime:
    def __init__(self, command, bundle):
        self.command, self.source, self.bundle = command, bundle, f"{bundle}.copy"

    def prepare(self, config):
        shutil.rmtree(self.bundle, ignore_errors=True)
        configs.clean_host(f"{self.source}.host")
        subprocess.run(["cp", "-a", self.source, self.bundle], check=True)
        if "uidMappings" in config["linux"]:
            subprocess.run(["chown", "-hR", "200000:200000", f"{self.bundle}/rootfs"], check=True)
        with open(f"{self.bundle}/config.json", "w") as file:
            json.dump(config, file)

    def call(self, *words):
        """Files and not pipes, since a detached container keeps them."""
        with open(f"{self.bundle}/out", "w+") as out, open(f"{self.bundle}/err", "w+") as err:
            command = [*self.command, *words]
            status = subprocess.call(command, cwd=self.bundle, stdin=subprocess.DEVNULL, stdout=out, stderr=err, timeout=60)
            out.seek(0)
            err.seek(0)
            return status, out.read(), err.read()


def plain_mount(line):
    """Without the numbers that the kernel hands out."""
    fields = line.split()
    return re.sub(r"(shared|master|propagate_from):\d+", r"\1", " ".join(fields[:1] + fields[4:]))


def plain_namespace(line):
    name, inode = re.search(r"ns/(\w+)' -> '(.*)'", line).groups()
    return f"namespace: {name} {'host' if inode == os.readlink(f'/proc/self/ns/{name}') else 'own'}"


def plain_view(text):
    lines = []
    for line in text.splitlines():
        topic = line.split(":")[0]
        line = plain_mount(line) if topic == "mount" else plain_namespace(line) if topic == "namespace" else line
        for pattern, replacement in LISTED_DIFFERENCES.items():
            line = re.sub(pattern, replacement, line)
        lines.append(re.sub(r"pipe:\[\d+\]", "pipe", line))
    # Since Linux 6.8 mountinfo is in the order in which mounts were made, and not attached.
    return sorted(lines, key=lambda line: line.split()[2] if line.startswith("mount:") else "")


def outcome(status, errors):
    return [f"status: {status}", *(f"error: {phrase}" for phrase in PHRASES if status and phrase in errors)]


def run_config(runtime, config):
    runtime.prepare(config)
    status, output, errors = runtime.call("run", ID)
    if status != 42:
        return [f"status: {status}"], errors
    return plain_view(output), errors


def run_exec(runtime, config, flags):
    runtime.prepare(config | {"process": config["process"] | {"args": ["sleep", "60"]}})
    status, _, errors = runtime.call("run", "--detach", ID)
    if status != 0:
        return [f"status: {status}"], errors
    status, output, errors = runtime.call("exec", *flags, ID, "/bin/observe")
    runtime.call("delete", "--force", ID)
    return [f"status: {status}", *plain_view(output)], errors


def config_case(chance, template, host):
    generator = configs.Generator(chance, host)
    config = generator.config(template)
    config["process"]["args"] = ["/bin/observe"]
    if generator.chance(0.75):
        return config, lambda runtime: run_config(runtime, config)
    choices = ["--user=1000", "--user=5:6", "--cwd=/etc", "--env=A=3", "--cap=CAP_KILL", "--no-new-privs", "--additional-gids=9"]
    flags = generator.some(choices, 0.3)
    return [flags, config], lambda runtime: run_exec(runtime, config, flags)


COMMANDS = [
    *["create @", "start @", "run --detach @"] * 3,
    *["state @", "list --format json", "list --quiet", "ps --format json @", "events --stats @", "pause @", "resume @"],
    *["kill @ KILL", "kill @ sigcont", "kill @ 18", "delete @", "delete --force @", "state other"],
    *["exec @ echo ran", "exec @ false", "exec @ missing", "exec @ /missing", "exec @ /etc/passwd"],
    *["exec --cwd /missing @ true", "exec --pid-file pid @ true", "exec --cgroup missing @ true"],
    *["update --pids-limit 30 @", "update @ --memory 64m", "update --kernel-memory 1m @"],
]
# With two faults at once, either may be the one that is reported. So only the status is compared.
WRONG_COMMANDS = [
    *["kill @ NOSUCH", "state", "exec @ /etc", "exec -u nobody @ true", "exec @", "create a/b", "start @ extra"],
    *["update --memory wrong @", "update --cpuset-cpus 9999 @", "update -r missing @", "list -f wrong", "ps -f wrong @"],
]


def shape(value, key=None):
    """JSON with each value that varies between runs replaced by its type."""
    if isinstance(value, dict):
        return {name: shape(member, name) for name, member in sorted(value.items())}
    if isinstance(value, list):
        return [shape(item) for item in value]
    return value if key in ("id", "status", "bundle", "rootfs", "owner", "ociVersion", "limit", "note") else type(value).__name__


def settle(runtime, words):
    """A signal takes effect after the command has returned."""
    deadline = time.monotonic() + 20
    while "KILL" in words and '"stopped"' not in runtime.call("state", ID)[1] and time.monotonic() < deadline:
        time.sleep(0.01)


def run_commands(runtime, config, commands):
    runtime.prepare(config)
    lines, said = [], ""
    for command in commands:
        words = command.replace("@", ID).split()
        status, output, errors = runtime.call(*words)
        said += errors
        lines += [f"{command}: {line}" for line in outcome(status, "" if command in WRONG_COMMANDS else errors)]
        if status == 0:
            settle(runtime, words)
            printed = json.dumps(shape(json.loads(output)), indent=1) if output[:1] in ("[", "{") else output
            lines += [f"{command}: {line.rstrip(',')}" for line in printed.splitlines()]
    runtime.call("delete", "--force", ID)
    return lines, said


def command_case(chance, template, host):
    config = template | {"process": template["process"] | {"args": ["sleep", "60"]}, "annotations": {"note": "kept"}}
    commands = [chance.choice(COMMANDS[:3]), *chance.choices(COMMANDS + WRONG_COMMANDS, k=12)]
    return commands, lambda runtime: run_commands(runtime, config, commands)


def main(kind, bundle, first_seed, count, runc, *maisbx):
    # runc passes on the signals that its caller ignores, as under nohup or in the background, and maisbx does not.
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGPIPE}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    host = f"{bundle}.host"
    configs.prepare_host(host)
    configs.prepare_root(f"{bundle}/rootfs")
    shutil.copy(f"{os.path.dirname(__file__)}/observe", f"{bundle}/rootfs/bin")
    with open(f"{bundle}/config.json") as file:
        template = json.load(file)
    runtimes = [Runtime([runc, "--root", f"{bundle}.runc"], bundle), Runtime(list(maisbx), bundle)]
    differing = ran = 0
    for seed in range(int(first_seed), int(first_seed) + int(count)):
        case, run = {"configs": config_case, "commands": command_case}[kind](random.Random(seed), template, host)
        (theirs, their_errors), (ours, our_errors) = (run(runtime) for runtime in runtimes)
        changes = [line for line in difflib.unified_diff(theirs, ours, n=0, lineterm="") if line[:2] not in ("@@", "--", "++")]
        ran += len(ours) > 1
        if changes:
            differing += 1
            print(f"seed {seed}: {json.dumps(case)}", *changes[:40], f"runc: {their_errors}maisbx: {our_errors}", sep="\n")
    print(f"{differing} of {count} differ; {ran} ran")
    return differing > 0 or ran < int(count) / 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
