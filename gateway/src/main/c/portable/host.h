/* All that the module can ask of its host, as docs/guest-protocol.md defines it. */
#pragma once

#include <stddef.h>

#define GS_IMPORT(name) __attribute__((import_module("gridspan"), import_name(#name)))

enum { GS_NO_LIMIT = -1 };
enum { GS_CLOCK_CALENDAR, GS_CLOCK_MONOTONIC };

GS_IMPORT(send) void gs_host_send(const void *bytes, size_t count);
GS_IMPORT(receive) size_t gs_host_receive(void *bytes, size_t room, int milliseconds);
GS_IMPORT(input) int gs_host_input(int file, double offset, void *bytes, size_t count);
GS_IMPORT(clock) double gs_host_clock(int which);
GS_IMPORT(random) void gs_host_random(void *bytes, size_t count);
GS_IMPORT(report) void gs_host_report(int what, int value);
GS_IMPORT(exit) _Noreturn void gs_host_exit(int status);
