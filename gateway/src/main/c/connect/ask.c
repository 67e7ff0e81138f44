#include "connect/ask.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/crowding.h"
#include "base/errors.h"
#include "p2p/peer.h"
#include "p2p/progress.h"

enum { MAX_TIMEOUT_SECONDS = 2000000, SHORTEST_DOZE_NS = 20000, LONGEST_DOZE_NS = 1000000 };

typedef struct {
    gs_node node;
    uint32_t id;
    bool is_answered;
    gs_port_answer answer;
    int *members;
} open_question;

/* One for each thread that waits. */
static gs_list open_questions;

gs_port_answer gs_port_refusal(gs_verdict verdict, const char *cause) {
    gs_port_answer answer = {.verdict = verdict};
    snprintf(answer.text, sizeof answer.text, "%s", cause);
    return answer;
}

int gs_verdict_class(gs_verdict verdict) {
    const int classes[] = {MPI_SUCCESS,   MPI_ERR_NAME,  MPI_ERR_SERVICE, MPI_ERR_PORT,
                           gs_lost_error, MPI_ERR_OTHER, MPI_ERR_ARG,     MPI_ERR_INFO_VALUE};
    return classes[verdict];
}

void gs_port_doze(int64_t since) {
    if (gs_progress()) return;
    int64_t sleep = GS_MIN(SHORTEST_DOZE_NS + (gs_now_ns() - since) / 16, LONGEST_DOZE_NS);
    gs_absence absence = gs_step_out();
    gs_link_sleep((long)sleep);
    gs_step_in(absence);
}

/* Not by strtod, whose decimal point is the locale's. */
static bool parse_seconds(const char *text, int32_t *milliseconds) {
    int64_t total = 0;
    bool has_digit = false;
    text += strspn(text, " ");
    for (; isdigit((unsigned char)*text) && total <= MAX_TIMEOUT_SECONDS; has_digit = true)
        total = 10 * total + (*text++ - '0');
    total *= 1000;
    if (*text == '.')
        for (int worth = 100; isdigit((unsigned char)*++text); worth /= 10, has_digit = true)
            total += worth * (*text - '0');
    *milliseconds = (int32_t)GS_MIN(total, INT32_MAX);
    return has_digit && !text[strspn(text, " ")] && total <= MAX_TIMEOUT_SECONDS * 1000LL;
}

static bool read_timeout(MPI_Info info, int32_t *milliseconds) {
    char value[64] = "";
    int found = 0;
    if (info != MPI_INFO_NULL) native.Info_get(info, "timeout", sizeof value - 1, value, &found);
    *milliseconds = GS_PORT_NO_TIMEOUT;
    return !found || parse_seconds(value, milliseconds);
}

/* Returns the number of runs. */
static uint32_t find_runs(gs_group members, gs_port_run *runs) {
    uint32_t count = 0;
    for (int i = 0; i < members.size; i++) {
        if (i == 0 || members.endpoints[i] != members.endpoints[i - 1] + 1)
            runs[count++] = (gs_port_run){(uint32_t)members.endpoints[i], 0};
        runs[count - 1].count++;
    }
    return count;
}

static char *append(char *end, const void *bytes, size_t count) {
    return (char *)memcpy(end, bytes, count) + count;
}

static char *append_text(char *end, const char *text) {
    uint32_t length = (uint32_t)strlen(text);
    return append(append(end, &length, sizeof length), text, length);
}

/* False if the members do not fit into a frame. */
static bool send_question(gs_port_question question, gs_port_request_body body) {
    gs_port_run *runs = gs_zeroed((size_t)question.members.size + 1, sizeof *runs);
    uint32_t count = find_runs(question.members, runs);
    if (count <= GS_PORT_MAX_RUNS) {
        char head[sizeof body + 3 * sizeof count + GS_PORT_MAX_NAME + GS_PORT_MAX_PORT];
        char *end = append(head, &body, sizeof body);
        end = append(append_text(append_text(end, question.name), question.port), &count,
                     sizeof count);
        gs_link_send(gs_port_frame(question.type), head, (size_t)(end - head), runs,
                     count * sizeof *runs);
    }
    free(runs);
    return count <= GS_PORT_MAX_RUNS;
}

gs_port_answer gs_port_ask(gs_port_question question, int **members) {
    static uint32_t last_id;
    gs_port_request_body body = {.id = ++last_id, .number = question.number};
    if (!question.name || !question.port)
        return gs_port_refusal(GS_VERDICT_BAD_ARGUMENT, "a name is a null pointer");
    if (strlen(question.name) > GS_PORT_MAX_NAME)
        return gs_port_refusal(question.type == GS_PORT_LOOKUP ? GS_VERDICT_BAD_NAME
                                                               : GS_VERDICT_BAD_SERVICE,
                               "a service's name has at most 1024 bytes");
    if (strlen(question.port) > GS_PORT_MAX_PORT)
        return gs_port_refusal(GS_VERDICT_BAD_PORT, "a port's name has at most 255 bytes");
    if (!read_timeout(question.info, &body.timeout_ms))
        return gs_port_refusal(GS_VERDICT_BAD_INFO, "the timeout takes 0 to 2000000 seconds");
    if (!send_question(question, body))
        return gs_port_refusal(GS_VERDICT_FULL,
                               "a side has at most 32000 runs of consecutive ranks");

    open_question open = {.id = body.id};
    gs_list_append(&open_questions, &open.node);
    for (int64_t since = gs_now_ns(); !open.is_answered;) gs_port_doze(since);
    gs_list_remove(&open_questions, &open.node);
    if (members)
        *members = open.members;
    else
        free(open.members);
    return open.answer;
}

/* Reads from a body of which `left` bytes are unread. */
static void take(const gs_frame *frame, size_t *left, void *destination, size_t bytes) {
    if (bytes > *left) gs_peer_broke_protocol(frame, *left);
    gs_link_read(destination, bytes);
    *left -= bytes;
}

static void take_text(const gs_frame *frame, size_t *left, gs_port_answer *answer) {
    uint32_t length;
    take(frame, left, &length, sizeof length);
    size_t kept = GS_MIN(length, sizeof answer->text - 1);
    take(frame, left, answer->text, kept);
    take(frame, left, NULL, length - kept);
}

static void take_members(const gs_frame *frame, size_t *left, open_question *open) {
    uint32_t count, size = 0, all = (uint32_t)gs_grid.fixed;
    take(frame, left, &count, sizeof count);
    if (count) open->members = gs_zeroed(all, sizeof(int));
    for (gs_port_run run; count > 0; count--) {
        take(frame, left, &run, sizeof run);
        if (run.first >= all || run.count > all - GS_MAX(run.first, size))
            gs_peer_broke_protocol(frame, *left);
        for (uint32_t i = 0; i < run.count; i++) open->members[size++] = (int)(run.first + i);
    }
    open->answer.member_count = (int32_t)size;
}

static open_question *question_with(uint32_t id) {
    GS_LIST_EACH (node, &open_questions)
        if (GS_ITEM(node, open_question, node)->id == id) return GS_ITEM(node, open_question, node);
    return NULL;
}

void gs_port_on_answer(const gs_frame *frame) {
    size_t left = frame->length;
    gs_port_answer_body body;
    take(frame, &left, &body, sizeof body);
    open_question *open = question_with(body.id);
    if (!open || open->is_answered || body.verdict > GS_VERDICT_FULL) {
        gs_peer_broke_protocol(frame, left);
        return;
    }
    open->answer = (gs_port_answer){
        .number = body.number, .departures = body.departures, .verdict = (int32_t)body.verdict};
    take_text(frame, &left, &open->answer);
    take_members(frame, &left, open);
    take(frame, &left, NULL, left);
    open->is_answered = true;
}
