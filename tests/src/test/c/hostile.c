/* Guests that write frames of their own into their streams. Each must be dropped, and only it.
 * Arguments: a seed, and how many guests send random frames. */
#include "elastic.h"

enum { ENVELOPE = 1, DATA, MATCHED, CREDIT, CANCEL, CANCELLED, LOST, EXPEL };
enum { CONTROL, MESSAGES, WINDOWS, FILES };
enum { BULK = 1, CREDITED = 2, CONFIRM = 4, FAILED = 8 };
enum { WORLD_CONTEXT = 2, MEMBERS_CONTEXT = 4, VERDICT_TAG = 4, ABORT = 4 };

typedef struct {
    uint32_t length;
    uint8_t channel, type, flags, element;
    uint32_t source, destination;
    union {
        struct {
            uint64_t context;
            int64_t tag;
            uint64_t total;
            uint32_t eager, id;
            int32_t rank;
            uint32_t zero;
        };
        uint32_t words[10];
    };
    char payload[16 * KIB];
} frame;

enum { HEADER_BYTES = 16, ENVELOPE_BYTES = 40 };

#ifdef GRIDSPAN_PORTABLE
__attribute__((import_module("gridspan"), import_name("send"))) void send_raw(const void *, size_t);

/* libgridspan's own record, which starts with the context of the latest communicator. */
extern struct { uint64_t context; } gs_members;

static uint64_t context(void) { return gs_members.context; }
#else
static void send_raw(const void *bytes, size_t count) { (void)bytes, (void)count; }
static uint64_t context(void) { return 0; }
#endif

static frame forged;

/* A message that is sound until the caller changes it. */
static void prepare(int to, uint32_t bytes) {
    forged = (frame){.length = ENVELOPE_BYTES + bytes,
                     .channel = MESSAGES,
                     .type = ENVELOPE,
                     .flags = CREDITED,
                     .source = (uint32_t)members.ids[rank],
                     .destination = (uint32_t)members.ids[to],
                     .context = context(),
                     .total = bytes,
                     .eager = bytes,
                     .rank = rank};
}

static void emit(void) { send_raw(&forged, HEADER_BYTES + forged.length); }

static void poses_as_endpoint(void) { forged.source = 1; }
static void poses_as_rank(void) { forged.rank = 1; }
static void enters_world(void) { forged.context = WORLD_CONTEXT, forged.rank = 0; }
static void calls_file_proxy(void) { forged.channel = FILES; }
static void aborts_job(void) { forged.channel = CONTROL, forged.type = ABORT; }
static void expels_another(void) {
    forged.type = EXPEL, forged.destination = (uint32_t)members.ids[members.fixed];
}
static void gives_verdict(void) { forged.context = MEMBERS_CONTEXT, forged.tag = VERDICT_TAG; }
static void claims_huge_message(void) { forged.total = forged.eager = UINT32_MAX; }
static void answers_no_message(void) { forged.type = MATCHED, forged.length = 16; }
static void sends_long_frame(void) { send_raw(&(uint32_t[4]){UINT32_MAX}, HEADER_BYTES); }

static void floods(void) {
    prepare(0, sizeof forged.payload);
    for (forged.tag = 1;;) emit();
}

static void (*misdeed)(void);

static void is_dropped(void) {
    if (is_victim()) {
        prepare(members.fixed - 1, 4);
        misdeed();
        emit();
        for (;;) MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    }
    int value, found;
    CHECK_LOST(MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE));
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    CHECK(!found);
}

/* Shows that the frames above fail for what was changed in them, and for nothing else. */
static void sound_frame_arrives(void) {
    if (is_victim()) {
        prepare(0, 4);
        forged.payload[0] = 42;
        emit();
    }
    victim_dies();
    int value = 0;
    if (rank == 0) MPI_Recv(&value, 1, MPI_INT, victim, 0, comm, MPI_STATUS_IGNORE);
    CHECK_EQ(value, rank == 0 ? 42 : 0);
}

static uint64_t seed;

static uint32_t draw(uint32_t below) { return (uint32_t)(scramble(seed++) % below); }

/* Mostly frames that pass the gateway and match receives that wait, so that they reach far. */
static void draw_frame(void) {
    static const uint32_t sizes[] = {0, 1, 3, 4, 8, 100, 4096, 16 * KIB};
    static const uint32_t lengths[] = {[DATA] = 16, [MATCHED] = 16, [CANCEL] = 4, [CANCELLED] = 4};
    prepare((rank + 1 + (int)draw((uint32_t)size - 1)) % size, sizes[draw(COUNT_OF(sizes))]);
    fill(forged.payload, forged.eager, seed);
    forged.flags = (uint8_t)(draw(8) << 1);
    forged.id = draw(1000);
    if (draw(4)) {
        forged.context++;
        forged.tag = (int64_t)draw(4) << 32 | (draw(3) ? draw(2) : INT32_MAX);
    }
    if (draw(4) == 0) forged.flags |= CONFIRM, forged.total += draw(MIB);
    if (draw(50) == 0) forged.words[draw(10)] = (uint32_t)scramble(seed++);
    if (draw(50) > 0) return;
    forged.type = (uint8_t)(DATA + draw(5));
    forged.flags |= forged.type == DATA ? BULK : 0;
    forged.length = forged.type == CREDIT ? 8 : lengths[forged.type];
    for (int i = 0; i < 4; i++) forged.words[i] = draw(3);
}

/* The outcome may be anything, so long as the calls return. */
static void random_frames(void) {
    enum { MOST_RANKS = 512 };
    static int in[MOST_RANKS], out[3][MOST_RANKS];
    MPI_Request requests[4];
    if (is_victim()) {
        seed = scramble(seed) + (uint64_t)members.ids[rank] * 100000;
        for (int i = 0; i < 100; i++) draw_frame(), emit();
    }
    victim_dies();
    MPI_Ialltoall(in, 1, MPI_INT, out[0], 1, MPI_INT, comm, &requests[0]);
    MPI_Iallreduce(in, out[1], 2, MPI_INT, MPI_SUM, comm, &requests[1]);
    MPI_Ibcast(out[2], 25, MPI_INT, victim, comm, &requests[2]);
    MPI_Issend(in, 1, MPI_INT, victim, 0, comm, &requests[3]);
    MPI_Recv(&(int){0}, 1, MPI_INT, victim, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
    MPI_Waitall(COUNT_OF(requests), requests, MPI_STATUSES_IGNORE);
}

int main(int count, char **words) {
    static const named_case cases[] = {CASE(poses_as_endpoint),
                                       CASE(poses_as_rank),
                                       CASE(enters_world),
                                       CASE(calls_file_proxy),
                                       CASE(aborts_job),
                                       CASE(expels_another),
                                       CASE(gives_verdict),
                                       CASE(claims_huge_message),
                                       CASE(answers_no_message),
                                       CASE(sends_long_frame),
                                       CASE(floods)};
    MPI_Init(&count, &words);
    CHECK_EQ(count, 3);
    seed = strtoull(words[1], NULL, 10);
    int randoms = atoi(words[2]);
    admit(1 + COUNT_OF(cases) + randoms);
    run_case("sound_frame_arrives", sound_frame_arrives, size - 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        misdeed = cases[i].body;
        run_case(cases[i].name, is_dropped, size - 1);
    }
    for (int i = 0; i < randoms; i++) run_case("random_frames", random_frames, some_guest(i));
    return finish();
}
