/* Stands in for base/native.c, lock.c and crowding.c, link/bell.c, and p2p/courtesy.c and shadow.c.
 * A portable rank has one thread, no neighbour in its site, and no say in who gets its core. */
#include "base/crowding.h"
#include "base/fail.h"
#include "base/lock.h"
#include "base/native.h"
#include "link/bell.h"
#include "p2p/courtesy.h"
#include "p2p/shadow.h"
#include "portable/host.h"

gs_native_functions native = {
#define GS_NATIVE(member, symbol) .member = symbol,
#include "generated/native_functions.h"
#undef GS_NATIVE
};

bool gs_threads;
GS_THREAD_LOCAL const char *gs_function;

void gs_lock(void) {}
void gs_unlock(void) {}
gs_absence gs_step_out(void) { return (gs_absence){0, gs_function}; }
void gs_step_in(gs_absence absence) { gs_function = absence.function; }

int64_t gs_now_ns(void) { return (int64_t)(gs_host_clock(GS_CLOCK_MONOTONIC) * 1e6); }
int64_t gs_yield(int64_t now) { return now; }
bool gs_is_crowded(void) { return false; }
void gs_note_round(int64_t start, int64_t end) { (void)start, (void)end; }
bool gs_must_sleep(int64_t now) { return (void)now, false; }

bool gs_bells_work;
bool gs_bell_sleep(long nanoseconds) { return (void)nanoseconds, false; }

bool gs_courtesy_set(bool on) { return on; }
void gs_courtesy_begin(void) {}
int gs_courtesy_end(int result) { return result; }

bool gs_shadow_progress(void) { return false; }

void gs_shadow_send(gs_request *send, int endpoint) {
    (void)send;
    gs_die(1, "libgridspan took endpoint %d for a neighbour of a portable rank", endpoint);
}
