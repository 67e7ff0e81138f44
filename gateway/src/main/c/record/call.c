/* A rank can poll millions of times a second. So a long streak of polls that find nothing becomes,
 * every few milliseconds, one call of each function, with the number of calls that it stands for
 * and the sum of their durations. */
#include "record/call.h"

#include <pthread.h>

#include "base/lock.h"
#include "record/callers.h"

enum {
    EXACT_POLLS = 10000, /* a thread's first */
    EXACT_IN_STREAK = 16,
    STREAK_GAP_NS = 50000,
    JOINED_NS = 10000000,
    JOINED_FUNCTIONS = 8,
};

typedef struct {
    gs_region *region;
    uint64_t calls;
    int64_t inside_ns;
} joined_polls;

static GS_THREAD_LOCAL struct {
    gs_region *current;
    bool is_watched;
    int64_t polls, streak, last_poll_end;
    /* A poll in progress whose entry is not written, since it may yet be joined. */
    gs_region *held;
    int64_t held_start;
    joined_polls joined[JOINED_FUNCTIONS];
    int joined_count;
    int64_t joined_start;
} thread;

static void put_edge(gs_record_kind kind, int64_t time, gs_region *region) {
    uint64_t number = gs_stream_number(region, time);
    gs_stream_put(&(gs_record){.kind = kind, .time = time, GS_FIELDS(number)});
}

static void write_joined(void) {
    int64_t time = thread.joined_start;
    for (int i = 0; i < thread.joined_count; i++) {
        const joined_polls *polls = &thread.joined[i];
        uint64_t number = gs_stream_number(polls->region, time);
        gs_stream_put(
            &(gs_record){.kind = GS_ENTER_MANY, .time = time, GS_FIELDS(number, polls->calls)});
        put_edge(GS_LEAVE_REGION, time += polls->inside_ns, polls->region);
    }
    thread.joined_count = 0;
}

static void write_held(void) {
    write_joined();
    if (thread.held) put_edge(GS_ENTER, thread.held_start, thread.held);
    thread.held = NULL;
}

static void join(const gs_call *call, int64_t end) {
    int at = 0;
    while (at < thread.joined_count && thread.joined[at].region != call->region) at++;
    if (at == JOINED_FUNCTIONS || call->start - thread.joined_start > JOINED_NS) {
        write_joined();
        at = 0;
    }
    if (thread.joined_count == 0) thread.joined_start = call->start;
    if (at == thread.joined_count)
        thread.joined[thread.joined_count++] = (joined_polls){.region = call->region};
    thread.joined[at].calls++;
    thread.joined[at].inside_ns += end - call->start;
}

static pthread_key_t exit_key;

static void on_thread_exit(void *unused) {
    (void)unused;
    write_held();
    gs_stream_end_thread();
    thread.is_watched = false;
}

__attribute__((destructor)) static void on_process_exit(void) { write_held(); }

static void make_exit_key(void) { pthread_key_create(&exit_key, on_thread_exit); }

static void watch_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    gs_native();
    pthread_once(&once, make_exit_key);
    pthread_setspecific(exit_key, &thread);
    thread.is_watched = true;
}

void gs_note_success(void) {
    if (!thread.is_watched) watch_thread();
    write_held();
    thread.streak = 0;
}

void gs_note(const gs_record *record) {
    gs_note_success();
    gs_stream_put(record);
}

static bool may_be_joined(const gs_call *call) {
    bool goes_on = call->region->polls && call->start - thread.last_poll_end < STREAK_GAP_NS;
    thread.streak = goes_on ? thread.streak + 1 : 0;
    thread.polls += call->region->polls;
    return thread.streak >= EXACT_IN_STREAK && thread.polls > EXACT_POLLS && !thread.held;
}

bool gs_call_begin(gs_call *call, gs_region *region, const void *return_address) {
    if (!thread.is_watched) watch_thread();
    if (!gs_stream_is_open() || !gs_is_programs_call(return_address, region, thread.current))
        return false;
    *call = (gs_call){.region = region, .outer = thread.current, .start = gs_clock_now()};
    thread.current = region;
    if (may_be_joined(call)) {
        thread.held = region;
        thread.held_start = call->start;
    } else {
        write_held();
        put_edge(GS_ENTER, call->start, region);
    }
    return true;
}

void gs_call_end(const gs_call *call) {
    int64_t end = gs_clock_now();
    thread.current = call->outer;
    if (call->region->polls) thread.last_poll_end = end;
    if (thread.held == call->region) {
        thread.held = NULL;
        join(call, end);
    } else {
        write_held();
        put_edge(GS_LEAVE_REGION, end, call->region);
    }
}
