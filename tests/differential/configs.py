"""Seeded configs that vary everything a runtime sets up. `host` is a directory that prepare_host() has filled."""

import glob
import os
import shutil
import subprocess

CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETUID", "NET_RAW", "SYS_ADMIN", "MKNOD", "BPF"]
FLAGS = ["ro", "rw", "nosuid", "suid", "nodev", "dev", "noexec", "exec", "nosymfollow", "nodiratime", "diratime"]
ATIMES = ["noatime", "relatime", "strictatime", "atime", "norelatime"]
RECURSIVE_FLAGS = ["rro", "rrw", "rnosuid", "rnodev", "rnoexec", "rnoatime", "rnodiratime", "rstrictatime"]
PROPAGATIONS = ["private", "rprivate", "slave", "rslave", "shared", "rshared", "unbindable", "runbindable"]
SOURCES = {"plain": "rw", "guarded": "nosuid,nodev,noexec", "quiet": "noatime,nodiratime", "sealed": "ro", "shared": "shared"}
DESTINATIONS = ["/mnt", "/new/deep/path", "relative", "/tmp", "/link/below", "/dangling", "/mnt/inner", "/dev/extra"]
SYSCTLS = {
    "network": {"net.ipv4.ip_forward": "1", "net/core/somaxconn": "77"},
    "ipc": {"kernel.msgmax": "4000", "fs.mqueue.msg_max": "20", "kernel.shm_rmid_forced": "1"},
}
MAPPING = [{"containerID": 0, "hostID": 200000, "size": 65536}]


def prepare_host(host):
    """Bind sources on mounts with different flags, each with a mount below it."""
    for name, options in SOURCES.items():
        for path in (f"{host}/{name}", f"{host}/{name}/below"):
            os.makedirs(path)
            subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755,size=1m", name, path], check=True)
        open(f"{host}/{name}/file", "w").close()
        change = ["--make-rshared"] if options == "shared" else ["-o", f"remount,bind,{options}"]
        subprocess.run(["mount", *change, f"{host}/{name}"], check=True)


def clean_host(host):
    """Removes the mount points that a container made in the bind sources."""
    for path in glob.glob(f"{host}/*/*/*") + glob.glob(f"{host}/*/*"):
        if not path.endswith(("/file", "/below")):
            shutil.rmtree(path, ignore_errors=True)


def prepare_root(root):
    os.makedirs(f"{root}/mnt/old", mode=0o750)
    os.symlink("/mnt", f"{root}/link")
    os.symlink("../missing/target", f"{root}/dangling")
    with open(f"{root}/etc/passwd", "a") as passwd:
        passwd.write("user:x:1000:1000::/home/user:/bin/sh\n")


class Generator:
    def __init__(self, random, host):
        self.random, self.host = random, host

    def chance(self, odds):
        return self.random.random() < odds

    def one(self, *choices):
        return self.random.choice(choices)

    def some(self, choices, odds):
        return [choice for choice in choices if self.chance(odds)]

    def members(self, odds, **choices):
        return dict(self.some(choices.items(), odds))

    def capabilities(self):
        bounding = self.some([f"CAP_{name}" for name in CAPABILITIES], 0.6)
        permitted = self.some(bounding, 0.7)
        sets = {"bounding": bounding, "permitted": permitted, "effective": self.some(permitted, 0.7)}
        return sets | self.members(0.5, inheritable=self.some(permitted, 0.5), ambient=self.some(bounding, 0.5))

    def process(self):
        limits = {"NOFILE": (100, 900), "CORE": (0, 4096), "NPROC": (500, 600), "AS": (1 << 34, (1 << 64) - 1)}
        return {
            "cwd": self.one("/", "/tmp", "/made/on/demand", "/link"),
            "env": ["PATH=/bin", *self.some(["A=1", "HOME=", "B=a=b c", "A=2", "HOME=/set", "EMPTY=", "É=ü"], 0.4)],
            "user": {"uid": self.one(0, 0, 1000, 4321), "gid": self.one(0, 1000, 77)}
            | self.members(0.4, umask=self.one(0, 0o27, 0o777), additionalGids=self.some([0, 5, 77, 3000], 0.5)),
            "capabilities": self.capabilities(),
            **self.members(
                0.35,
                noNewPrivileges=True,
                oomScoreAdj=self.one(0, 300, 1000),
                rlimits=[{"type": f"RLIMIT_{k}", "soft": s, "hard": h} for k, (s, h) in self.some(limits.items(), 0.5)],
                scheduler={"policy": self.one("SCHED_OTHER", "SCHED_BATCH"), "nice": 19},
                ioPriority={"class": self.one("IOPRIO_CLASS_BE", "IOPRIO_CLASS_IDLE"), "priority": self.one(0, 6)},
            ),
        }

    def flags(self):
        return self.some(FLAGS, 0.12) + self.some(ATIMES, 0.08) + self.some(PROPAGATIONS, 0.05)

    def mount(self, destination):
        if self.chance(0.35):
            data = self.some(["size=2m", "mode=711", "uid=1000", "nr_inodes=500", "tmpcopyup", "sync"], 0.2)
            return {"destination": destination, "type": "tmpfs", "source": "scratch", "options": self.flags() + data}
        source = f"{self.host}/{self.one(*SOURCES)}"
        if self.chance(0.2):
            source, destination = f"{source}/file", self.one("/etc/hosts", "/etc/passwd", "/new/file", "/proc/uptime")
        options = [self.one("bind", "rbind"), *self.flags(), *self.some(RECURSIVE_FLAGS, 0.04)]
        mount = {"destination": destination, "source": source, "options": options}
        mount |= self.members(0.5, type=self.one("bind", "none"))
        return mount | ({"uidMappings": MAPPING, "gidMappings": MAPPING} if self.chance(0.1) and "shared" not in source and "rbind" in options else {})

    def resources(self):
        memory = self.one(64 << 20, 100_000_000)
        return self.members(
            0.4,
            memory={"limit": memory} | self.members(0.4, swap=memory * 2, reservation=memory // 2, swappiness=10),
            cpu=self.members(0.4, shares=self.one(2, 512, 9000), quota=self.one(-1, 90000), period=50000, cpus="0", mems="0"),
            pids={"limit": self.one(-1, 50, 4096)},
            devices=[{"allow": self.chance(0.2), "access": "rwm"}]
            + self.some([{"allow": True, "type": "c", "major": 1, "minor": 200, "access": self.one("r", "rw")}], 0.5),
        )

    def seccomp(self):
        action = self.one({"action": "SCMP_ACT_ERRNO"}, {"action": "SCMP_ACT_ERRNO", "errnoRet": 18}, {"action": "SCMP_ACT_LOG"})
        condition = {"index": 0, "value": self.one(0, 1, 2), "op": f"SCMP_CMP_{self.one('EQ', 'NE', 'GT', 'LE')}"}
        rule = {"names": ["getpriority", "no_such_call"], **action, **self.members(0.5, args=[condition])}
        profile = {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [rule]}
        return self.one({}, profile, profile | {"flags": self.some(["SECCOMP_FILTER_FLAG_SPEC_ALLOW"], 0.5)})

    def devices(self):
        return self.some(
            [
                {"path": "/dev/sub/node", "type": "c", "major": 1, "minor": 200} | self.members(0.5, fileMode=0o640, uid=7, gid=8),
                {"path": "/dev/block", "type": "b", "major": 240, "minor": 5, "fileMode": 0o60604},
                {"path": "/outside", "type": "p", "fileMode": 0o600},
            ],
            0.5,
        )

    def linux(self, namespaces):
        linux = self.members(
            0.3,
            resources=self.resources(),
            seccomp=self.seccomp(),
            rootfsPropagation=self.one("rprivate", "rslave", "shared", "rshared"),
            personality={"domain": self.one("LINUX", "LINUX32")},
            # Not beneath another case's cgroup: v1 refuses device rules for a while after a child is removed.
            cgroupsPath=self.one("/parent/absolute", "parent/relative"),
        )
        linux |= self.members(
            0.6,
            maskedPaths=self.some(["/proc/keys", "/sys/firmware", "/proc/missing", "/mnt", "/link/old"], 0.4),
            readonlyPaths=self.some(["/proc/sys", "/proc/missing", "/tmp", "/mnt", "/dev/shm"], 0.4),
        )
        linux["namespaces"] = [{"type": name} for name in namespaces]
        linux["sysctl"] = {k: v for name in namespaces for k, v in self.some(SYSCTLS.get(name, {}).items(), 0.2)}
        if "user" in namespaces:
            linux |= {"uidMappings": MAPPING, "gidMappings": MAPPING}
        else:
            linux |= self.members(0.3, devices=self.devices())
        if "time" in namespaces:
            offsets = {"monotonic": {"secs": 5000, "nanosecs": 7}} | self.members(0.5, boottime={"secs": 86400})
            linux |= self.members(0.7, timeOffsets=offsets)
        return linux

    def config(self, template):
        namespaces = ["mount", *self.some(["pid", "network", "ipc", "uts", "cgroup"], 0.75), *self.some(["time"], 0.2)]
        if self.chance(0.2):
            namespaces = sorted({"user", "pid", "network", "ipc", *namespaces})
        names = self.members(0.5, hostname="box", domainname="example.test") if "uts" in namespaces else {}
        return {
            "ociVersion": self.one("1.0.2", "1.2.0", "1.3.0"),
            "root": {"path": "rootfs", "readonly": self.chance(0.5)},
            "process": self.process(),
            "mounts": template["mounts"] + [self.mount(path) for path in self.some(DESTINATIONS, 0.25)],
            "linux": self.linux(namespaces),
            **names,
        }
