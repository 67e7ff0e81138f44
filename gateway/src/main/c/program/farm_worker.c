/* A worker of the farm. While it computes, its next orders arrive and its last answer leaves. */
#include <limits.h>
#include <stdlib.h>

#include "farm_protocol.h"
#include "gridspan_support.h"

/* How often it looks up from short tasks, and when it answers a bundle that turns out long. */
static const double LISTEN_SECONDS = 0.01, LONGEST_BUNDLE_SECONDS = 1;
/* A large answer moves only inside MPI calls, so it is given this share of the time that it took.
 */
static const double SENDING_SHARE = 0.02;

typedef struct order {
    struct order *next;
    bool dropped;
    farm_header header;
    unsigned char tasks[];
} order;

typedef struct {
    MPI_Comm *comm;
    const gridspan_farm_setup *setup;
    order *first;    /* of those that have arrived */
    order *expected; /* NULL while an order waits that may change the communicator */
    MPI_Request receiving, sending;
    farm_header *answer; /* the one that is being sent */
    bool leaving;
} worker;

static void expect_order(worker *self) {
    size_t bytes = (size_t)farm_largest_bundle(self->setup) * self->setup->task_size;
    self->expected = gridspan_allocate(1, sizeof(order) + bytes);
    if (MPI_Irecv(&self->expected->header, (int)(sizeof(farm_header) + bytes), MPI_BYTE, 0,
                  FARM_ORDER_TAG, *self->comm, &self->receiving)) {
        self->receiving = MPI_REQUEST_NULL;
        self->leaving = true;
    }
}

static void on_order(worker *self, order *arrived) {
    int kind = arrived->header.kind;
    order **end = &self->first;
    for (; *end; end = &(*end)->next)
        (*end)->dropped |= kind == FARM_DROP || kind == FARM_CLOSE || kind == FARM_DISMISS;
    self->expected = NULL;
    if (kind == FARM_DROP)
        free(arrived);
    else
        *end = arrived;
    if (kind == FARM_DROP || kind == FARM_TASKS) expect_order(self);
}

/* Takes the orders that have arrived. */
static void listen_up(worker *self) {
    if (gridspan_runtime()->is_portable && gridspan_runtime()->is_due()) self->leaving = true;
    int done;
    if (MPI_Test(&self->sending, &done, MPI_STATUS_IGNORE)) self->leaving = true;
    while (self->expected && !self->leaving) {
        if (MPI_Test(&self->receiving, &done, MPI_STATUS_IGNORE))
            self->leaving = true;
        else if (done)
            on_order(self, self->expected);
        else
            return;
    }
}

/* A negative time is no limit. */
static void await_sending(worker *self, double seconds) {
    for (double start = MPI_Wtime();;) {
        int done;
        if (MPI_Test(&self->sending, &done, MPI_STATUS_IGNORE)) {
            self->leaving = true;
            return;
        }
        double left = start + seconds - MPI_Wtime();
        if (done || (seconds >= 0 && left <= 0)) return;
        if (GRIDSPAN_IS_PORTABLE && seconds >= 0)
            gridspan_runtime()->doze(left);
        else
            farm_pause(start);
    }
}

/* Returns how many of the tasks it has done: at least one, unless they are dropped. */
static int compute(worker *self, const order *bundle, unsigned char *results) {
    const gridspan_farm_setup *setup = self->setup;
    double start = MPI_Wtime(), listened = start;
    int done = 0;
    while (done < bundle->header.count && !bundle->dropped && !self->leaving) {
        farm_compute(setup, bundle->tasks + (size_t)done * setup->task_size,
                     results + (size_t)done * setup->result_size);
        done++;
        double now = MPI_Wtime();
        if (now - start > LONGEST_BUNDLE_SECONDS) break;
        if (now - listened > LISTEN_SECONDS && done < bundle->header.count) {
            listen_up(self);
            listened = now;
        }
    }
    return done;
}

static void answer(worker *self, const order *bundle) {
    static int all_done;
    size_t size = self->setup->result_size;
    farm_header *made = gridspan_allocate(1, sizeof *made + (size_t)bundle->header.count * size);
    double start = MPI_Wtime();
    int done = compute(self, bundle, (unsigned char *)(made + 1));
    double seconds = MPI_Wtime() - start;
    *made = (farm_header){.kind = FARM_ANSWER, .count = done, .number = bundle->header.number};
    all_done = done > INT_MAX - all_done ? INT_MAX : all_done + done;
    gridspan_runtime()->show_tasks(all_done);

    await_sending(self, -1);
    free(self->answer);
    self->answer = made;
    if (MPI_Isend(made, (int)(sizeof *made + (size_t)done * size), MPI_BYTE, 0, FARM_ANSWER_TAG,
                  *self->comm, &self->sending)) {
        self->sending = MPI_REQUEST_NULL;
        self->leaving = true;
    }
    await_sending(self, SENDING_SHARE * seconds);
}

/* The oldest order, which stays in the list; NULL if this node is to leave. */
static order *await_order(worker *self) {
    for (double start = MPI_Wtime();; farm_pause(start)) {
        listen_up(self);
        if (self->leaving) return NULL;
        if (self->first) return self->first;
    }
}

static void finish_order(worker *self) {
    order *finished = self->first;
    self->first = finished->next;
    free(finished);
}

static void update(worker *self) {
    gridspan_members members;
    if (gridspan_runtime()->update_ahead(self->comm, &members) || *self->comm == MPI_COMM_NULL)
        self->leaving = true;
}

static void require_sizes(const gridspan_farm_setup *setup, const farm_header *welcome) {
    if (welcome->task_size == setup->task_size && welcome->result_size == setup->result_size)
        return;
    gridspan_fail("the farm's tasks and results have %zu and %zu bytes here, but %u and %u at rank "
                  "0; use types of a fixed size, such as int64_t for long",
                  setup->task_size, setup->result_size, (unsigned)welcome->task_size,
                  (unsigned)welcome->result_size);
}

/* Returns whether this is the farm that rank 0 has open. A guest that arrives during the program's
 * third farm passes through the first two, as if they were closed. */
static bool join(worker *self) {
    static farm_header welcome;
    static uint32_t farms_behind;
    if (farms_behind) {
        farms_behind--;
    } else {
        bool is_new = gridspan_runtime()->is_portable && *self->comm == MPI_COMM_WORLD;
        if (is_new) update(self);
        if (!self->leaving) expect_order(self);
        if (self->leaving || !await_order(self)) return false;
        welcome = self->first->header;
        finish_order(self);
        if (is_new) farms_behind = welcome.number - 1;
    }
    if (farms_behind) return false;
    require_sizes(self->setup, &welcome);
    return true;
}

static void follow_orders(worker *self) {
    expect_order(self);
    for (order *next; !self->leaving && (next = await_order(self)); finish_order(self)) {
        if (next->header.kind == FARM_TASKS) {
            answer(self, next);
        } else if (next->header.kind == FARM_UPDATE) {
            update(self);
            if (!self->leaving) expect_order(self);
        } else {
            self->leaving = next->header.kind != FARM_CLOSE;
            return;
        }
    }
}

void farm_serve(MPI_Comm *comm, const gridspan_farm_setup *setup) {
    worker self = {
        .comm = comm, .setup = setup, .receiving = MPI_REQUEST_NULL, .sending = MPI_REQUEST_NULL};
    if (join(&self)) follow_orders(&self);
    await_sending(&self, -1);
    if (self.receiving != MPI_REQUEST_NULL) {
        MPI_Cancel(&self.receiving);
        MPI_Wait(&self.receiving, MPI_STATUS_IGNORE);
    }
    while (self.first) finish_order(&self);
    free(self.expected);
    free(self.answer);
    if (self.leaving) *comm = MPI_COMM_NULL;
}
