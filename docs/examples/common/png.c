#include "png.h"

#include "program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ADLER_MODULUS = 65521, BLOCK_HEADER = 5 };

/* A file, and the two checksums that run over what is put into it. */
typedef struct {
    FILE *file;
    uint32_t crc, adler_low, adler_high;
} stream;

static void put_byte(stream *out, uint8_t byte) {
    putc(byte, out->file);
    out->crc ^= byte;
    for (int bit = 0; bit < 8; bit++) out->crc = out->crc >> 1 ^ (-(out->crc & 1) & 0xedb88320);
}

static void put_word(stream *out, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8) put_byte(out, (uint8_t)(word >> shift));
}

static void put_bytes(stream *out, const char *bytes, int count) {
    for (int i = 0; i < count; i++) put_byte(out, (uint8_t)bytes[i]);
}

static void put_sample(stream *out, uint8_t sample) {
    put_byte(out, sample);
    out->adler_low = (out->adler_low + sample) % ADLER_MODULUS;
    out->adler_high = (out->adler_high + out->adler_low) % ADLER_MODULUS;
}

static void begin_chunk(stream *out, const char *type, uint32_t length) {
    put_word(out, length);
    out->crc = 0xffffffff;
    put_bytes(out, type, 4);
}

static void end_chunk(stream *out) { put_word(out, ~out->crc); }

/* A zlib stream with a stored block for each row, which starts with the filter "none". */
static void put_rows(stream *out, const picture *canvas) {
    uint32_t row_bytes = 1 + 3 * (uint32_t)canvas->width;
    begin_chunk(out, "IDAT", 2 + (uint32_t)canvas->height * (BLOCK_HEADER + row_bytes) + 4);
    put_bytes(out, "\x78\x01", 2);
    const uint8_t *sample = (const uint8_t *)canvas->pixels;
    for (int row = 0; row < canvas->height; row++) {
        put_byte(out, row == canvas->height - 1);
        uint32_t swapped = (row_bytes & 0xff) << 8 | row_bytes >> 8;
        put_word(out, swapped << 16 | (~swapped & 0xffff));
        put_sample(out, 0);
        for (uint32_t i = 1; i < row_bytes; i++) put_sample(out, *sample++);
    }
    put_word(out, out->adler_high << 16 | out->adler_low);
    end_chunk(out);
}

static bool write_file(const picture *canvas, const char *name) {
    stream out = {.file = fopen(name, "wb"), .adler_low = 1};
    if (!out.file) return false;
    put_bytes(&out, "\x89PNG\r\n\x1a\n", 8);
    begin_chunk(&out, "IHDR", 13);
    put_word(&out, (uint32_t)canvas->width);
    put_word(&out, (uint32_t)canvas->height);
    put_bytes(&out, "\x08\x02\0\0\0", 5); /* 8 bits each of red, green and blue */
    end_chunk(&out);
    put_rows(&out, canvas);
    begin_chunk(&out, "IEND", 0);
    end_chunk(&out);
    bool complete = !ferror(out.file);
    return fclose(out.file) == 0 && complete;
}

bool png_save(const picture *canvas, const char *name) {
    char *draft = draft_name(name);
    bool saved = write_file(canvas, draft) && rename(draft, name) == 0;
    if (!saved) {
        fprintf(stderr, "%s: cannot write the picture %s: %s\n", program_name(), name,
                strerror(errno));
        remove(draft);
    }
    free(draft);
    return saved;
}
