/* `linux.resources`, which `update` takes too. As engines have it, 0 is "not set" and -1 "no limit". */
#pragma once

#include "base/schema.h"

struct memory_limits {
	int64_t limit, reservation;
	int64_t swap; /* memory and swap together */
	uint64_t *swappiness;
	bool disable_oom_killer, check_before_update;
};

struct cpu_limits {
	uint64_t shares, period, realtime_period;
	int64_t quota, realtime_runtime;
	uint64_t *burst;
	int64_t *idle;
	const char *cpus, *mems;
};

struct pids_limits {
	int64_t *limit;
};

struct io_device {
	uint32_t major, minor, weight, leaf_weight;
	uint64_t rate;
};
struct io_devices LIST(struct io_device);

enum io_throttle {
	IO_READ_BPS,
	IO_WRITE_BPS,
	IO_READ_IOPS,
	IO_WRITE_IOPS,
	IO_THROTTLES
};

struct io_limits {
	uint32_t weight, leaf_weight;
	struct io_devices weights, throttles[IO_THROTTLES];
};

struct hugepage_limit {
	const char *page_size;
	uint64_t limit;
};

struct network_priority {
	const char *name;
	uint32_t priority;
};

struct network_limits {
	uint32_t class_id;
	struct LIST(struct network_priority) priorities;
};

#define ANY_DEVICE (-1)

/* The values of BPF_DEVCG_ACC_* and BPF_DEVCG_DEV_*. */
enum {
	DEVICE_MKNOD = 1,
	DEVICE_READ = 2,
	DEVICE_WRITE = 4,
	DEVICE_ALL_ACCESS = 7
};
enum {
	DEVICE_ANY_TYPE,
	DEVICE_BLOCK,
	DEVICE_CHAR
};

struct device_rule {
	bool allow;
	uint32_t type, access;
	int64_t major, minor;
};
struct device_rules LIST(struct device_rule);

struct rdma_counts {
	uint32_t *handles, *objects;
};

struct rdma_limit {
	const char *device;
	struct rdma_counts most;
};

struct resources {
	struct memory_limits memory;
	struct cpu_limits cpu;
	struct pids_limits pids;
	struct io_limits io;
	struct LIST(struct hugepage_limit) hugepages;
	struct network_limits network;
	struct device_rules devices;
	struct pairs unified;
	struct LIST(struct rdma_limit) rdma;
};

extern const struct schema resources_schema;

#define DEFAULT_CPU_PERIOD 100000
#define KERNEL_MEMORY_WARNING "kernel memory has no limit of its own: it counts towards the memory limit"
