/* The calls that open and close ports, and publish and look up names. */
#include <string.h>

#include "api/handwritten.h"
#include "base/errors.h"
#include "connect/ask.h"

static bool is_fatal(MPI_Comm comm) {
    MPI_Errhandler handler;
    GS_MUST(gs_Comm_get_errhandler(comm, &handler));
    bool fatal = handler == MPI_ERRORS_ARE_FATAL;
    GS_MUST(native.Errhandler_free(&handler));
    return fatal;
}

/* MPI 4 moved these calls' errors from the world to MPI_COMM_SELF. A program that was written for
 * the other version has set the other's handler, and must not die of polling for a name. */
static MPI_Comm comm_for_errors(void) {
    MPI_Comm usual = MPI_VERSION >= 4 ? MPI_COMM_SELF : MPI_COMM_WORLD;
    MPI_Comm other = MPI_VERSION >= 4 ? MPI_COMM_WORLD : MPI_COMM_SELF;
    return is_fatal(usual) ? other : usual;
}

/* The port that the gateway gives goes to `found`, unless that is NULL. */
static int ask(gs_port_question question, char *found) {
    if (gs_grid.visiting) return gs_refuse(comm_for_errors());
    gs_port_answer answer = gs_port_ask(question, NULL);
    if (answer.verdict != GS_VERDICT_DONE)
        return gs_raise(comm_for_errors(), gs_verdict_class(answer.verdict), "%s", answer.text);
    if (found) strcpy(found, answer.text);
    return MPI_SUCCESS;
}

static gs_port_question about(gs_port_type type, const char *name, const char *port) {
    return (gs_port_question){.type = type, .info = MPI_INFO_NULL, .name = name, .port = port};
}

static int no_room(void) {
    return gs_raise(comm_for_errors(), MPI_ERR_ARG, "the room for the port is a null pointer");
}

int gs_Open_port(MPI_Info info, char *port) {
    (void)info;
    return port ? ask(about(GS_PORT_OPEN, "", ""), port) : no_room();
}

int gs_Close_port(const char *port) { return ask(about(GS_PORT_CLOSE, "", port), NULL); }

int gs_Publish_name(const char *name, MPI_Info info, const char *port) {
    (void)info;
    return ask(about(GS_PORT_PUBLISH, name, port), NULL);
}

int gs_Unpublish_name(const char *name, MPI_Info info, const char *port) {
    (void)info;
    return ask(about(GS_PORT_UNPUBLISH, name, port), NULL);
}

int gs_Lookup_name(const char *name, MPI_Info info, char *port) {
    gs_port_question question = about(GS_PORT_LOOKUP, name, "");
    question.info = info;
    return port ? ask(question, port) : no_room();
}
