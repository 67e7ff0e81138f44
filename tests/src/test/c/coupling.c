/* Ports and names. The arguments are a role and the site's name:
 *
 *   tour SITE       sites a and b, of two ranks or more, as separate worlds or as one
 *   spanning SITE   a and b merge, and as one side accept c
 *   sharing SITE    a and b merge and write one file, while a thread of each waits at a port
 *   parting SITE    b waits for a, sends it a large message, and ends at once
 *   serve SITE      accepts visitors until one says "last", and prints what came of each
 *   visit SITE HOW  "whole" and "last" end well; "crash", "stream" and "cut" are cut short
 *   abandoned SITE  a accepts, while b fails
 */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "assertions.h"

enum { LARGE = 48 * MIB, WORD = 32 };

/* This site's ranks. */
static MPI_Comm own;
static int rank;
static char port[MPI_MAX_PORT_NAME];

#define DOING(what) snprintf(activity, sizeof activity, "%s", what)
#define OK(call) CHECK_CLASS(call, MPI_SUCCESS)

static MPI_Info timeout(const char *seconds) {
    static MPI_Info info = MPI_INFO_NULL;
    if (info == MPI_INFO_NULL) MPI_Info_create(&info);
    MPI_Info_set(info, "timeout", seconds);
    return info;
}

static void offer(const char *name) {
    OK(MPI_Open_port(MPI_INFO_NULL, port));
    CHECK(strlen(port) < 256);
    OK(MPI_Publish_name(name, MPI_INFO_NULL, port));
}

static void poll_for(const char *name) {
    for (int code; (code = MPI_Lookup_name(name, MPI_INFO_NULL, port)); usleep(10000))
        CHECK_CLASS(code, MPI_ERR_NAME);
}

/* Only the root's port counts. */
static MPI_Comm meet(int accepts, int root, MPI_Comm side) {
    MPI_Comm other;
    const char *given = rank_in(side) == root ? port : "";
    OK((accepts ? MPI_Comm_accept : MPI_Comm_connect)(given, MPI_INFO_NULL, root, side, &other));
    return other;
}

static int remote_size(MPI_Comm other) {
    int size;
    OK(MPI_Comm_remote_size(other, &size));
    return size;
}

static void converse_and_part(MPI_Comm other, int accepts) {
    int me = rank_in(other), partners = remote_size(other), sum, one = me + 1;
    char *sent = filled(MIB, (uint64_t)(2 * me + accepts)), *got = allocate(MIB);
    MPI_Request *sends = allocate((size_t)partners * sizeof *sends);
    for (int i = 0; i < partners; i++) OK(MPI_Isend(sent, MIB, MPI_BYTE, i, 7, other, &sends[i]));
    for (int i = 0; i < partners; i++) {
        MPI_Status status;
        OK(MPI_Recv(got, MIB, MPI_BYTE, MPI_ANY_SOURCE, 7, other, &status));
        CHECK(is_filled(got, MIB, (uint64_t)(2 * status.MPI_SOURCE + !accepts)));
    }
    OK(MPI_Waitall(partners, sends, MPI_STATUSES_IGNORE));
    OK(MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, other));
    CHECK_EQ(sum, partners * (partners + 1) / 2);
    MPI_Comm both;
    OK(MPI_Intercomm_merge(other, accepts, &both));
    CHECK_EQ(rank_in(both), accepts ? partners + me : me);
    OK(MPI_Comm_free(&both));
    OK(MPI_Comm_disconnect(&other));
    CHECK(other == MPI_COMM_NULL);
    free(sent), free(got), free(sends);
}

static void mistakes(void) {
    DOING("mistakes");
    char found[MPI_MAX_PORT_NAME], huge[2000] = "";
    MPI_Comm none;
    memset(huge, 'x', sizeof huge - 1);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    CHECK_CLASS(MPI_Lookup_name("nobody", MPI_INFO_NULL, found), MPI_ERR_NAME);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    CHECK_CLASS(MPI_Lookup_name("nobody", timeout("0.1"), found), MPI_ERR_NAME);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CHECK_CLASS(MPI_Lookup_name("nobody", timeout("soon"), found), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(MPI_Lookup_name(huge, MPI_INFO_NULL, found), MPI_ERR_NAME);
    CHECK_CLASS(MPI_Unpublish_name("nobody", MPI_INFO_NULL, "port"), MPI_ERR_SERVICE);
    CHECK_CLASS(MPI_Close_port("port"), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Comm_connect(huge, MPI_INFO_NULL, 1, own, &none), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Comm_connect("tag#0$port#1$", MPI_INFO_NULL, 0, own, &none), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Comm_accept("", MPI_INFO_NULL, 99, own, &none), MPI_ERR_ROOT);
    OK(MPI_Open_port(MPI_INFO_NULL, port));
    CHECK_CLASS(MPI_Comm_accept(port, timeout(".05"), 0, own, &none), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Comm_connect(port, timeout("0"), 1, own, &none), MPI_ERR_PORT);
    CHECK(none == MPI_COMM_NULL);
    OK(MPI_Close_port(port));
    CHECK_CLASS(MPI_Comm_accept(port, MPI_INFO_NULL, 0, own, &none), MPI_ERR_PORT);
}

static void by_name_again_and_again(int serves) {
    DOING("by name");
    if (rank == 1) (serves ? offer : poll_for)("größe \xff");
    for (int round = 0; round < 3; round++) converse_and_part(meet(serves, 1, own), serves);
}

/* The port is still that of rank 1 at the server. */
static void queued_clients(int serves) {
    DOING("queue");
    MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 1, own);
    int clients = size_of(own), seen = 0, who = rank;
    for (int served = 0; served < (serves ? clients : 1); served++) {
        MPI_Comm other = meet(serves, 0, serves ? own : MPI_COMM_SELF);
        int root = serves ? 0 : MPI_ROOT;
        OK(MPI_Bcast(&clients, 1, MPI_INT, root, other));
        OK(MPI_Bcast(&who, 1, MPI_INT, root, other));
        seen |= 1 << who;
        OK(MPI_Comm_disconnect(&other));
    }
    MPI_Comm none;
    if (!serves) {
        CHECK_CLASS(MPI_Comm_connect(port, MPI_INFO_NULL, 0, own, &none), MPI_ERR_PORT);
        return;
    }
    CHECK_EQ(seen, (1 << clients) - 1);
    if (rank != 1) return;
    OK(MPI_Close_port(port));
    OK(MPI_Unpublish_name("größe \xff", MPI_INFO_NULL, port));
    CHECK_CLASS(MPI_Lookup_name("größe \xff", MPI_INFO_NULL, port), MPI_ERR_NAME);
}

static void by_file(int serves) {
    DOING("by file");
    FILE *file = NULL;
    if (rank == 0 && serves) {
        OK(MPI_Open_port(MPI_INFO_NULL, port));
        CHECK((file = fopen("port.new", "w")) && fprintf(file, "%s\n", port) > 0);
        CHECK(fclose(file) == 0 && rename("port.new", "port") == 0);
    } else if (rank == 0) {
        while (!(file = fopen("port", "r"))) usleep(10000);
        CHECK(fgets(port, sizeof port, file) && fclose(file) == 0 && remove("port") == 0);
    }
    converse_and_part(meet(serves, 0, own), serves);
}

static void inside_a_site(const char *site) {
    DOING("inside a site");
    MPI_Comm half;
    int serves = rank == 0;
    MPI_Comm_split(own, serves, 0, &half);
    if (serves) offer(site);
    if (rank == 1) OK(MPI_Lookup_name(site, timeout("600"), port));
    converse_and_part(meet(serves, 0, half), serves);
    MPI_Comm_free(&half);
}

/* In one world: even ranks against odd ones, so that both sides span sites. */
static void between_interleaved_halves(void) {
    DOING("interleaved halves");
    MPI_Comm half;
    int place = rank_in(MPI_COMM_WORLD), serves = place % 2;
    MPI_Comm_split(MPI_COMM_WORLD, serves, -place, &half);
    if (place == 0) offer("halves");
    MPI_Barrier(MPI_COMM_WORLD);
    OK(MPI_Lookup_name("halves", MPI_INFO_NULL, port));
    converse_and_part(meet(serves, 0, half), serves);
    MPI_Comm_free(&half);
}

/* Site b sends and ends without disconnecting. */
static void last_words(int serves) {
    DOING("last words");
    MPI_Comm other = meet(serves, 0, own), none;
    char *words = filled(64 * KIB, 5);
    if (!serves) {
        if (rank == 0) OK(MPI_Send(words, 64 * KIB, MPI_BYTE, 0, 1, other));
        return;
    }
    CHECK(MPI_Probe(0, 2, other, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    if (rank == 0) {
        memset(words, 0, 64 * KIB);
        OK(MPI_Recv(words, 64 * KIB, MPI_BYTE, 0, 1, other, MPI_STATUS_IGNORE));
        CHECK(is_filled(words, 64 * KIB, 5));
    }
    CHECK(MPI_Comm_disconnect(&other) != MPI_SUCCESS);
    CHECK_CLASS(MPI_Comm_accept(port, MPI_INFO_NULL, 0, own, &none), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Comm_connect(port, timeout("0"), 0, own, &none), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Lookup_name("b", MPI_INFO_NULL, port), MPI_ERR_NAME);
}

static void tour(const char *site) {
    int is_a = strcmp(site, "a") == 0;
    mistakes();
    by_name_again_and_again(is_a);
    queued_clients(is_a);
    by_file(!is_a);
    inside_a_site(site);
    if (size_of(own) < size_of(MPI_COMM_WORLD)) {
        between_interleaved_halves();
        return;
    }
    if (rank == 0) (is_a ? offer : poll_for)("last words");
    last_words(is_a);
}

static void spanning(const char *site) {
    int is_a = strcmp(site, "a") == 0, is_c = strcmp(site, "c") == 0;
    MPI_Comm side = own, first = MPI_COMM_NULL;
    if (!is_c) {
        if (rank == 0) (is_a ? offer : poll_for)("first");
        OK(MPI_Intercomm_merge(first = meet(is_a, 0, own), is_a, &side));
    }
    if (rank_in(side) == 0) (is_c ? poll_for : offer)("second");
    converse_and_part(meet(!is_c, 0, side), !is_c);
    if (is_c) return;
    OK(MPI_Comm_disconnect(&side));
    OK(MPI_Comm_disconnect(&first));
}

static void *wait_until_closed(void *its_port) {
    MPI_Comm none;
    CHECK_CLASS(MPI_Comm_accept(its_port, timeout("600"), 0, MPI_COMM_SELF, &none), MPI_ERR_PORT);
    return NULL;
}

static void sharing(const char *site) {
    int is_a = strcmp(site, "a") == 0;
    char unused_port[MPI_MAX_PORT_NAME];
    pthread_t waiter;
    OK(MPI_Open_port(MPI_INFO_NULL, unused_port));
    CHECK_EQ(pthread_create(&waiter, NULL, wait_until_closed, unused_port), 0);
    if (rank == 0) (is_a ? offer : poll_for)("sharing");
    MPI_Comm other = meet(is_a, 0, own), both;
    MPI_File file;
    OK(MPI_Intercomm_merge(other, is_a, &both));
    OK(MPI_File_open(both, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file));
    OK(MPI_File_write_at_all(file, rank_in(both), site, 1, MPI_CHAR, MPI_STATUS_IGNORE));
    OK(MPI_File_close(&file));
    OK(MPI_Comm_disconnect(&both));
    OK(MPI_Comm_disconnect(&other));
    OK(MPI_Close_port(unused_port));
    CHECK_EQ(pthread_join(waiter, NULL), 0);
}

static void say(const char *what, const char *how) {
    if (rank == 0) printf("%s %s\n", what, how), fflush(stdout);
}

static void parting(const char *site) {
    int is_a = strcmp(site, "a") == 0;
    say("parting at", site);
    if (rank == 0) (is_a ? offer : poll_for)("parting");
    MPI_Comm other = meet(is_a, 0, own);
    if (rank != 0) return;
    char *large = is_a ? allocate(LARGE) : filled(LARGE, 3);
    OK(is_a ? MPI_Recv(large, LARGE, MPI_BYTE, 0, 0, other, MPI_STATUS_IGNORE)
            : MPI_Send(large, LARGE, MPI_BYTE, 0, 0, other));
    CHECK(is_filled(large, LARGE, 3));
    free(large);
}

/* Returns the error with which a visit that is cut short has ended. */
static int suffer(const char *how, MPI_Comm other) {
    char *large = allocate(LARGE);
    int error = MPI_SUCCESS, sum = 0;
    MPI_Barrier(own);
    say("busy with", how);
    while (!error && strcmp(how, "stream") == 0) {
        error = rank == 0 ? MPI_Recv(large, LARGE, MPI_BYTE, 0, 0, other, MPI_STATUS_IGNORE)
                          : MPI_Send(large, LARGE, MPI_BYTE, 0, 1, other);
        if (!error && rank == 0) CHECK(is_filled(large, LARGE, 9));
    }
    if (!error) error = MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, other);
    free(large);
    return error;
}

static void serve(void) {
    char how[WORD] = "";
    if (rank == 0) offer("server");
    say("serving", "now");
    while (strcmp(how, "last") != 0) {
        MPI_Comm other = meet(1, 0, own);
        OK(MPI_Bcast(how, WORD, MPI_CHAR, 0, other));
        DOING(how);
        if (strcmp(how, "last") == 0 || strcmp(how, "whole") == 0) {
            converse_and_part(other, 1);
            say("served", how);
            continue;
        }
        /* The visitor may die once every rank here has heard it. */
        MPI_Barrier(own);
        if (rank == 0) OK(MPI_Send(NULL, 0, MPI_BYTE, 0, 2, other));
        int error = suffer(how, other), length;
        char text[MPI_MAX_ERROR_STRING];
        MPI_Error_string(error, text, &length);
        CHECK(strstr(text, "GRIDSPAN_ERR_LOST") != NULL);
        CHECK_EQ(MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 3, other, MPI_STATUS_IGNORE), error);
        CHECK_EQ(MPI_Comm_disconnect(&other), error);
        say("lost", how);
    }
}

static void visit(const char *how) {
    char word[WORD] = "";
    snprintf(word, sizeof word, "%s", how);
    MPI_Comm other = meet(0, 0, own);
    OK(MPI_Bcast(word, WORD, MPI_CHAR, rank == 0 ? MPI_ROOT : MPI_PROC_NULL, other));
    if (strcmp(how, "last") == 0 || strcmp(how, "whole") == 0) {
        converse_and_part(other, 0);
        return;
    }
    if (rank == 0) OK(MPI_Recv(NULL, 0, MPI_BYTE, 0, 2, other, MPI_STATUS_IGNORE));
    if (rank == 0 && strcmp(how, "crash") == 0) raise(SIGKILL);
    if (rank == 0 && strcmp(how, "stream") == 0)
        for (char *large = filled(LARGE, 9);; say("sent", "one"))
            OK(MPI_Send(large, LARGE, MPI_BYTE, 0, 0, other));
    /* This site is now killed, or else only its link breaks. */
    say("waiting in", how);
    CHECK(MPI_Probe(0, 3, other, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_Comm_free(&other);
    if (rank == 0) OK(MPI_Lookup_name("server", timeout("600"), port));
    visit("last");
}

/* With the default handlers, so that the error ends site a too. */
static void abandoned(const char *site) {
    MPI_Comm none;
    if (strcmp(site, "b") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    MPI_Comm_set_errhandler(own, MPI_ERRORS_ARE_FATAL);
    if (rank == 0) offer("abandoned");
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, own, &none);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    const char *role = argv[1], *site = argv[2];
    int level = strcmp(role, "sharing") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_split(MPI_COMM_WORLD, site[0], 0, &own);
    rank = rank_in(own);
    if (strcmp(role, "tour") == 0) tour(site);
    if (strcmp(role, "spanning") == 0) spanning(site);
    if (strcmp(role, "sharing") == 0) sharing(site);
    if (strcmp(role, "parting") == 0) parting(site);
    if (strcmp(role, "serve") == 0) serve();
    if (strcmp(role, "visit") == 0) {
        /* The server was there first, so one try is enough. */
        if (rank == 0) OK(MPI_Lookup_name("server", MPI_INFO_NULL, port));
        visit(argv[3]);
    }
    if (strcmp(role, "abandoned") == 0) abandoned(site);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) printf("%s at %s: ok on %d ranks\n", role, site, size_of(MPI_COMM_WORLD));
    MPI_Finalize();
    return 0;
}
