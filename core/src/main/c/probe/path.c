/* The tests between two ranks. Streams go first, in both directions, so that TCP has left its slow
 * start when the ping-pong curve is taken. */
#include "probe.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { PING, STOP, ROUND, DATA, VALUE };

#define LARGEST_BYTES (8 * MIB)
#define PERTURBATION 3
#define MAX_POINTS 80
#define TRIAL_SECONDS 0.002
#define STREAM_WINDOW 64 /* messages of up to 1 MiB */
#define BURST_MESSAGES 32

/* A path deserves all its time if a round trip, or a MiB, takes this long. */
#define LONG_TRIP_SECONDS 0.02
#define SLOW_MIB_SECONDS 0.1

typedef struct {
    const path_ends *ends;
    int side, peer;
    char *out, *in;
    double round_trip;
    double rates[2], rate; /* from each side, and their harmonic mean */
} path;

static void send_bytes(const path *p, int bytes, int tag) {
    MPI_Send(p->out, bytes, MPI_BYTE, p->peer, tag, MPI_COMM_WORLD);
}

static void receive_bytes(const path *p, int bytes, int tag) {
    MPI_Recv(p->in, bytes, MPI_BYTE, p->peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Gives both sides the value of one. */
static double shared(const path *p, int side, double value) {
    if (p->side == side)
        MPI_Send(&value, 1, MPI_DOUBLE, p->peer, VALUE, MPI_COMM_WORLD);
    else
        MPI_Recv(&value, 1, MPI_DOUBLE, p->peer, VALUE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return value;
}

static void echo(const path *p) {
    for (;;) {
        MPI_Status status;
        int bytes;
        MPI_Recv(p->in, LARGEST_BYTES + PERTURBATION, MPI_BYTE, p->peer, MPI_ANY_TAG,
                 MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == STOP) return;
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        send_bytes(p, bytes, PING);
    }
}

static double round_trip(const path *p, int bytes, int repeats) {
    double start = now();
    for (int i = 0; i < repeats; i++) {
        send_bytes(p, bytes, PING);
        receive_bytes(p, bytes, PING);
    }
    return (now() - start) / repeats;
}

static double shortest_round_trip(const path *p, double seconds) {
    double best = INFINITY, end = now() + seconds;
    for (int i = 0; i < 3 || now() < end; i++) best = fmin(best, round_trip(p, 1, 1));
    send_bytes(p, 0, STOP);
    return best;
}

/* One round of a stream, on either side: plan[0] messages of plan[1] bytes, and a receipt. */
static void stream_round(const path *p, const int plan[2], bool sends) {
    MPI_Request window[STREAM_WINDOW];
    for (int i = 0; i < STREAM_WINDOW; i++) window[i] = MPI_REQUEST_NULL;
    for (int i = 0; i < plan[0]; i++) {
        int slot = i % STREAM_WINDOW;
        MPI_Wait(&window[slot], MPI_STATUS_IGNORE);
        if (sends)
            MPI_Isend(p->out + i % (LARGEST_BYTES / plan[1]) * plan[1], plan[1], MPI_BYTE, p->peer,
                      DATA, MPI_COMM_WORLD, &window[slot]);
        else
            MPI_Irecv(p->in + slot * plan[1], plan[1], MPI_BYTE, p->peer, DATA, MPI_COMM_WORLD,
                      &window[slot]);
    }
    for (int i = 0; i < STREAM_WINDOW; i++) MPI_Wait(&window[i], MPI_STATUS_IGNORE);
    (sends ? receive_bytes : send_bytes)(p, 0, ROUND);
}

static void drain(const path *p) {
    for (int plan[2];; stream_round(p, plan, false)) {
        MPI_Recv(plan, 2, MPI_INT, p->peer, ROUND, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (plan[0] == 0) return;
    }
}

/* Rounds grow until they last several round trips, and go on for as long as the rate rises. */
static double stream(const path *p, double seconds) {
    double end = now() + seconds, wanted = fmax(seconds / 6, 3 * p->round_trip);
    double volume = 32 * KIB, best = 0;
    for (int long_rounds = 0; long_rounds < 12;) {
        int bytes = (int)fmin(volume / 4, MIB), plan[] = {(int)(volume / bytes), bytes};
        double start = now();
        MPI_Send(plan, 2, MPI_INT, p->peer, ROUND, MPI_COMM_WORLD);
        stream_round(p, plan, true);
        double busy = fmax(now() - start - p->round_trip, 1e-9);
        double rate = (double)plan[0] * bytes / busy;
        if (busy > wanted / 2) {
            bool rises = rate > 1.1 * best;
            best = fmax(best, rate);
            if (++long_rounds >= 2 && !rises && now() + wanted > end) break;
        }
        volume = clamp(fmax(rate, best) * wanted, 4 * KIB, 4 * volume);
    }
    MPI_Send((int[]){0, 0}, 2, MPI_INT, p->peer, ROUND, MPI_COMM_WORLD);
    return best;
}

static void take_streams(path *p, double seconds) {
    for (int sender = 0; sender < 2; sender++) {
        if (p->side != sender) drain(p);
        double rate = shared(p, sender, p->side == sender ? stream(p, seconds) : 0);
        p->rates[sender] = fmax(p->rates[sender], rate);
    }
    p->rate = 2 / (1 / p->rates[0] + 1 / p->rates[1]);
}

static double expected_trip(const path *p, int bytes) {
    return p->round_trip + 2 * bytes / p->rate;
}

/* Powers of two, each also 3 bytes less and more, as NetPIPE has them. A pass should take
 * `seconds`, at most half of them for its bytes, so the largest size and the step give way. */
static int choose_sizes(const path *p, double seconds, int sizes[MAX_POINTS]) {
    int top = 12, step = 1, count = 0;
    while (2 << top <= LARGEST_BYTES && 12.0 * (2 << top) / p->rate <= seconds / 2) top++;
    double for_trips = seconds - 12.0 * (1 << top) / p->rate;
    while (step < 4 && 3.0 * top / step * fmax(p->round_trip, TRIAL_SECONDS) > for_trips) step++;
    sizes[count++] = 1;
    for (int power = 1; power <= top; power++) {
        if ((top - power) % step) continue;
        if (power >= 4) sizes[count++] = (1 << power) - PERTURBATION;
        sizes[count++] = 1 << power;
        if (power >= 4) sizes[count++] = (1 << power) + PERTURBATION;
    }
    return count;
}

/* A size's trials lie in different passes, so that one disturbance cannot spoil them all. */
static void take_curve(const path *p, double seconds) {
    int sizes[MAX_POINTS], count = choose_sizes(p, seconds / 3, sizes);
    double best[MAX_POINTS], end = now() + seconds, pass_seconds = 0;
    for (int pass = 0; pass < 2 || now() + pass_seconds < end; pass++) {
        double start = now();
        for (int i = 0; i < count; i++) {
            double known = pass ? best[i] : expected_trip(p, sizes[i]);
            double trip = round_trip(p, sizes[i], (int)clamp(TRIAL_SECONDS / known, 1, 1000));
            best[i] = pass ? fmin(best[i], trip) : trip;
        }
        pass_seconds = now() - start;
    }
    send_bytes(p, 0, STOP);
    for (int i = 0; i < count; i++)
        note("point %s %s %d %.6e", p->ends->sites[0], p->ends->sites[1], sizes[i], best[i] / 2);
}

static double processor_clock(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The processor time to send one message and to receive one. An MPI spins while it waits, so both
 * sides send a burst and sleep until the other's is there. */
static void take_work(const path *p, int bytes, int messages, double seconds) {
    double pause = 1.2 * expected_trip(p, bytes * messages) + 0.001, best = INFINITY;
    for (int trials = (int)clamp(seconds / pause, 3, 50); trials > 0; trials--) {
        MPI_Request sends[BURST_MESSAGES];
        double start = processor_clock();
        for (int i = 0; i < messages; i++)
            MPI_Isend(p->out + i * bytes, bytes, MPI_BYTE, p->peer, DATA, MPI_COMM_WORLD,
                      &sends[i]);
        double sending = processor_clock() - start;
        nap(pause);
        start = processor_clock();
        for (int i = 0; i < messages; i++) receive_bytes(p, bytes, DATA);
        for (int i = 0; i < messages; i++) MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
        best = fmin(best, (sending + processor_clock() - start) / messages);
    }
    note("work %s %s %d %.6e", p->ends->sites[0], p->ends->sites[1], bytes, best);
}

static double share_for(double round_trip_seconds, double rate) {
    return clamp(fmax(round_trip_seconds / LONG_TRIP_SECONDS, MIB / rate / SLOW_MIB_SECONDS), 0.1,
                 1);
}

double measure_path(const path_ends *ends, double seconds) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int side = rank == ends->ranks[1];
    path p = {.ends = ends, .side = side, .peer = ends->ranks[!side]};
    p.out = noise(LARGEST_BYTES + PERTURBATION);
    p.in = resized(NULL, STREAM_WINDOW * MIB);

    if (side) echo(&p);
    p.round_trip = shared(&p, 0, side ? 0 : shortest_round_trip(&p, 0.005 * seconds));
    double stream_seconds = 0.17 * seconds * share_for(p.round_trip, INFINITY);
    take_streams(&p, stream_seconds);

    double share = share_for(p.round_trip, p.rate);
    if (side)
        echo(&p);
    else
        take_curve(&p, 0.6 * share * seconds);
    /* On a fast path the first streams were over before the gateways' code was compiled. */
    if (share < 0.5) take_streams(&p, stream_seconds);
    if (!side)
        for (int i = 0; i < 2; i++)
            note("stream %s %s %.6e", ends->sites[i], ends->sites[!i], p.rates[i]);
    take_work(&p, 8, BURST_MESSAGES, 0.025 * share * seconds);
    take_work(&p, 32 * KIB, 4, 0.025 * share * seconds);
    free(p.out);
    free(p.in);
    return share;
}
