#include "portable/output.h"

#include <string.h>

#include "base/fail.h"
#include "link/link.h"

typedef struct {
    size_t count;
    char bytes[GS_MAX_OUTPUT_BYTES];
} unsent;

static unsent streams[2];

static void send_first(int stream, size_t count) {
    unsent *text = &streams[stream - 1];
    if (count == 0) return;
    gs_link_send((gs_frame){.channel = GS_CHANNEL_CONTROL, .type = GS_OUTPUT},
                 &(uint32_t){(uint32_t)stream}, sizeof(uint32_t), text->bytes, count);
    memmove(text->bytes, text->bytes + count, text->count -= count);
}

void gs_output_write(int stream, const char *bytes, size_t count) {
    unsent *text = &streams[stream - 1];
    for (size_t taken; count > 0; bytes += taken, count -= taken) {
        taken = GS_MIN(count, sizeof text->bytes - text->count);
        char *added = memcpy(text->bytes + text->count, bytes, taken);
        const char *last_break = memrchr(added, '\n', taken);
        text->count += taken;
        if (last_break)
            send_first(stream, (size_t)(last_break + 1 - text->bytes));
        else if (text->count == sizeof text->bytes)
            send_first(stream, text->count);
    }
}

void gs_output_finish(void) {
    for (int stream = 1; stream <= 2; stream++) {
        if (streams[stream - 1].count > 0) gs_output_write(stream, "\n", 1);
    }
}
