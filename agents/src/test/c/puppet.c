/* A WebAssembly module for the tests of both hosts. It does what the orders in its stream say, and
 * answers each with a double. Its memory from 1 MiB to 8 MiB is the test's. */

#define IMPORT(name) __attribute__((import_module("gridspan"), import_name(#name))) name
#define EXPORT(name) __attribute__((export_name(#name))) name

void IMPORT(send)(int address, int bytes);
int IMPORT(receive)(int address, int room, int ms);
int IMPORT(input)(int file, double offset, int address, int bytes);
double IMPORT(clock)(int which);
void IMPORT(random)(int address, int bytes);
void IMPORT(report)(int what, int value);
void IMPORT(exit)(int status);

enum { SEND, RECEIVE, FILL, INPUT, CLOCK, RANDOM, REPORT, EXIT, TRAP, RECURSE, GROW, SPIN };

typedef struct {
    int kind, a, b, c;
    double offset;
} order;

int *EXPORT(gridspan_stack)(void) {
    static int area[1024];
    area[0] = (int)&area[2];
    area[1] = (int)&area[1024];
    return area;
}

static int fill(int address, int bytes, int ms) {
    for (int done = 0; done < bytes;) {
        done += receive(address + done, bytes - done, ms);
    }
    return bytes;
}

static int recurse(int depth) {
    static int (*volatile self)(int) = recurse;
    return depth == 0 ? 0 : self(depth - 1) + 1;
}

static double obey(const order *o) {
    switch (o->kind) {
    case SEND:
        send(o->a, o->b);
        return 0;
    case RECEIVE:
        return receive(o->a, o->b, o->c);
    case FILL:
        return fill(o->a, o->b, o->c);
    case INPUT:
        return input(o->c, o->offset, o->a, o->b);
    case CLOCK:
        return clock(o->a);
    case RANDOM:
        random(o->a, o->b);
        return 0;
    case REPORT:
        report(o->a, o->b);
        return 0;
    case EXIT:
        exit(o->a);
        return 0;
    case RECURSE:
        return recurse(o->a);
    case GROW:
        return (int)__builtin_wasm_memory_grow(0, o->a);
    case SPIN:
        for (double end = clock(1) + o->a; clock(1) < end;) {
        }
        return 0;
    default:
        __builtin_trap();
    }
}

void EXPORT(_start)(void) {
    for (;;) {
        order o;
        fill((int)&o, sizeof o, -1);
        double answer = obey(&o);
        send((int)&answer, sizeof answer);
    }
}
