/* The C library's system calls end inside the module: a function with the name that wasi-libc gives
 * an import takes that import's place. Only the widths of its parameters must agree. */
#pragma once

#include <wasi/api.h>

#define GS_SYSTEM_CALL(name) __imported_wasi_snapshot_preview1_##name
