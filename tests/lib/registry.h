/* Tables that the linker gathers from every file into one list. */
#pragma once

#define REGISTER_TABLE(registry, type, ...) \
	static const type registry##_rows[] \
		__attribute__((used, section(#registry), aligned(sizeof(void *)))) = { __VA_ARGS__ }

#define DECLARE_REGISTRY(registry, type) \
	extern const type registry##_begin[] __asm__("__start_" #registry), \
		registry##_end[] __asm__("__stop_" #registry)

#define for_each_registered(row, registry) \
	for (__auto_type row = &registry##_begin[0]; (row) < registry##_end; (row)++)
