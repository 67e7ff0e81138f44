#include "record/stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>

#include "base/lock.h"
#include "record/clock.h"
#include "record/ring.h"

enum { EARLY_BYTES = 64 * 1024, MAX_THREADS = 256, FULL_PAUSE_NS = 200000, MAX_NUMBER_BYTES = 10 };

static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static GS_THREAD_LOCAL bool is_writing;
static atomic_bool ended;

static gs_ring *ring;
static int segment;
static uint8_t early[EARLY_BYTES];
/* Where bytes go, and how far they may without another look at the reader. */
static uint8_t *bytes = early;
static uint64_t written, limit = EARLY_BYTES;

static int64_t last_time;
static unsigned regions;
static bool taken[MAX_THREADS + 1];
static int last_thread;
static GS_THREAD_LOCAL int thread; /* from 1 */

bool gs_stream_is_open(void) {
    return !is_writing && !atomic_load_explicit(&ended, memory_order_relaxed);
}

static void end_in_child(void) { ended = true; }

static gs_ring *attach(void) {
    const char *id = getenv(GS_RING_VARIABLE);
    if (!id) return NULL;
    gs_ring *shared = shmat(segment = atoi(id), NULL, 0);
    if (shared == (void *)-1) return NULL;
    if (shared->magic == GS_RING_MAGIC && !atomic_exchange(&shared->claimed, 1)) return shared;
    shmdt(shared);
    return NULL;
}

static void claim(void) {
    if (ring || ended) return;
    ring = attach();
    if (!ring) {
        ended = true;
        return;
    }
    pthread_atfork(NULL, NULL, end_in_child);
    bytes = memcpy(ring->bytes, early, written);
    limit = GS_RING_BYTES;

    ring->clock_origin = gs_clock_origin();
}

static bool is_abandoned(void) {
    struct shmid_ds state;
    return ring->closed || shmctl(segment, IPC_STAT, &state) != 0 || state.shm_nattch < 2;
}

static bool await_room(void) {
    claim();
    while (!ended) {
        atomic_store_explicit(&ring->written, written, memory_order_release);
        limit = atomic_load_explicit(&ring->read, memory_order_acquire) + GS_RING_BYTES;
        if (limit - written >= MAX_NUMBER_BYTES) return true;
        if (is_abandoned()) ended = true;
        nanosleep(&(struct timespec){.tv_nsec = FULL_PAUSE_NS}, NULL);
    }
    return false;
}

static void put_number(uint64_t number) {
    if (limit - written < MAX_NUMBER_BYTES && !await_room()) return;
    for (; number >= 0x80; number >>= 7) bytes[written++ % GS_RING_BYTES] = (uint8_t)number | 0x80;
    bytes[written++ % GS_RING_BYTES] = (uint8_t)number;
}

static void put(const gs_record *record) {
    /* Threads read the clock before they come here, so time may step back. */
    int64_t step = record->time - last_time;
    last_time = record->time;
    put_number(record->kind);
    put_number((uint64_t)step << 1 ^ (uint64_t)(step >> 63));
    for (size_t i = 0; i < record->field_count; i++) put_number(record->fields[i]);
    if (!record->text && !record->numbers) return;
    size_t length = record->text ? strnlen(record->text, GS_MAX_TEXT_BYTES) : record->length;
    put_number(length);
    for (size_t i = 0; i < length; i++)
        put_number(record->text ? (uint8_t)record->text[i] : (uint64_t)record->numbers[i]);
}

static bool lock(void) {
    if (!gs_stream_is_open()) return false;
    is_writing = true;
    pthread_mutex_lock(&writing);
    return true;
}

static void publish(void) {
    if (ring && !ended) atomic_store_explicit(&ring->written, written, memory_order_release);
}

static void unlock(void) {
    publish();
    if (ring && atomic_load_explicit(&ring->closed, memory_order_relaxed)) ended = true;
    pthread_mutex_unlock(&writing);
    is_writing = false;
}

static void stop(const char *why) {
    claim();
    put(&(gs_record){.kind = GS_STOPPED, .time = last_time, .text = why});
    publish();
    ended = true;
}

static void speak_as_this_thread(int64_t time) {
    for (int number = 1; !thread && number <= MAX_THREADS; number++)
        if (!taken[number]) taken[thread = number] = true;
    if (!thread)
        stop("more than 256 of its threads called MPI");
    else if (thread != last_thread)
        put(&(gs_record){.kind = GS_THREAD, .time = time, GS_FIELDS((uint64_t)thread - 1)});
    last_thread = thread;
}

void gs_stream_claim(void) {
    if (!lock()) return;
    claim();
    unlock();
}

void gs_stream_put(const gs_record *record) {
    if (!lock()) return;
    speak_as_this_thread(record->time);
    put(record);
    unlock();
}

uint64_t gs_stream_number(gs_region *region, int64_t time) {
    if (!region->number && lock()) {
        if (!region->number) {
            put(&(gs_record){
                .kind = GS_REGION, .time = time, GS_FIELDS(region->is_mpi), .text = region->name});
            region->number = ++regions;
        }
        unlock();
    }
    return region->number - 1;
}

void gs_stream_end_thread(void) {
    if (!thread) return;
    gs_stream_put(&(gs_record){.kind = GS_THREAD_END, .time = gs_clock_now()});
    if (!lock()) return;
    taken[thread] = false;
    thread = 0;
    unlock();
}
