/* The module as a process: its start and end, arguments, environment and identity. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/grid.h"
#include "portable/host.h"
#include "portable/job.h"
#include "portable/output.h"
#include "portable/wasi.h"

/* Holds the locals of every function on the stack, which the host's own limit keeps smaller. */
enum { UNWINDING_BYTES = 4 << 20, ABORTED_STATUS = 134 };

void __wasm_call_ctors(void);
int __main_void(void);

/* In place of the C library's, which skips `exit` after a success, and under which the linker would
 * run the constructors and destructors around every exported function. */
void _start(void) {
    __wasm_call_ctors();
    exit(__main_void());
}

/* Rewinding empties the area again. */
void *gridspan_stack(void) {
    static _Alignas(16) char area[UNWINDING_BYTES];
    static char *bounds[] = {area, area + sizeof area};
    return bounds;
}

_Noreturn void GS_SYSTEM_CALL(proc_exit)(int status) {
    gs_output_finish();
    gs_host_exit(status);
}

/* The C library's would trap, and the host would lose what is yet to be sent. */
_Noreturn void abort(void) { _Exit(ABORTED_STATUS); }

int GS_SYSTEM_CALL(args_sizes_get)(size_t *count, size_t *bytes) {
    *count = 0;
    *bytes = (size_t)gs_job_argument_bytes;
    for (int i = 0; i < gs_job_argument_bytes; i++) *count += gs_job_arguments[i] == '\0';
    return 0;
}

int GS_SYSTEM_CALL(args_get)(char **arguments, char *text) {
    memcpy(text, gs_job_arguments, (size_t)gs_job_argument_bytes);
    for (char *next = text; next < text + gs_job_argument_bytes; next += strlen(next) + 1)
        *arguments++ = next;
    return 0;
}

int GS_SYSTEM_CALL(environ_sizes_get)(size_t *count, size_t *bytes) {
    *count = *bytes = 0;
    return 0;
}

int GS_SYSTEM_CALL(environ_get)(char **variables, char *text) {
    (void)variables, (void)text;
    return 0;
}

int GS_SYSTEM_CALL(random_get)(char *bytes, size_t count) {
    gs_host_random(bytes, count);
    return 0;
}

/* The guest's own name is none of the program's business. */
__attribute__((weak)) int gethostname(char *name, size_t room) {
    snprintf(name, room, gs_grid.sites ? "portable-%d" : "portable", gs_grid.endpoint);
    return 0;
}

/* Programs seed their random numbers with it, so ranks must differ. */
__attribute__((weak)) pid_t getpid(void) {
    static pid_t id;
    if (!id) {
        gs_host_random(&id, sizeof id);
        id = (id & 0x3FFFFF) + 2;
    }
    return id;
}
