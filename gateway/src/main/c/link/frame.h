/* The frames between a rank and its gateway, as docs/rank-protocol.md defines them. */
#pragma once

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ ||                                                   \
    (__SIZEOF_LONG__ != 8 && !defined(GRIDSPAN_PORTABLE))
#error "gridspan needs little-endian processors with an 8-byte long, since data travels unconverted"
#endif

enum { GS_MAGIC = 0x4E505347, GS_PROTOCOL_VERSION = 1, GS_ID_BYTES = 16, GS_TOKEN_BYTES = 32 };
enum { GS_CHUNK_BYTES = 256 * 1024, GS_MAX_BODY = GS_CHUNK_BYTES + 64 };

enum {
    GS_CHANNEL_CONTROL,
    GS_CHANNEL_MESSAGES,
    GS_CHANNEL_WINDOWS,
    GS_CHANNEL_FILES,
    GS_CHANNEL_PORTS
};
enum { GS_GREETING = 1, GS_HELLO, GS_WELCOME, GS_ABORT, GS_BYE, GS_EXIT, GS_START };
enum { GS_OUTPUT = GS_START + 1, GS_LEAVE, GS_OVER, GS_MAX_OUTPUT_BYTES = 16 * 1024 };
enum { GS_RECORDS = GS_OVER + 1, GS_RECORDED, GS_ASK_TIME, GS_TIME, GS_CLOCK_LEAD, GS_ENOUGH };
enum { GS_WANT = GS_ENOUGH + 1, GS_GRANT };
enum {
    GS_ENVELOPE = 1,
    GS_DATA,
    GS_MATCHED,
    GS_CREDIT,
    GS_CANCEL,
    GS_CANCELLED,
    GS_LOST,
    GS_EXPEL
};
enum { GS_LOSS_ENDS_JOB, GS_LOSS_IS_ERROR, GS_OWN_WORLD };
enum { GS_BULK = 1, GS_CREDITED = 2, GS_CONFIRM = 4, GS_FAILED = 8 };
enum { GS_ROLE_RANK = 1, GS_ROLE_KEEPER, GS_ROLE_ENTERING, GS_ROLE_UNFIT, GS_ROLE_RECORDING };

typedef enum {
    GS_UNKNOWN,
    GS_INT8,
    GS_INT16,
    GS_INT32,
    GS_INT64,
    GS_FLOAT,
    GS_DOUBLE,
    GS_ELEMENT_KINDS
} gs_element;

typedef struct {
    uint32_t length;
    uint8_t channel, type, flags, element;
    uint32_t source, destination;
} gs_frame;

typedef struct {
    uint32_t magic, version;
    uint8_t id[GS_ID_BYTES];
} gs_greeting_body;

typedef struct {
    uint8_t token[GS_TOKEN_BYTES];
    uint32_t role;
    int32_t rank, size;
    uint32_t pid;
    uint64_t ticket;
} gs_hello_body;

typedef struct {
    uint32_t endpoint, site, sites, spare_credit;
} gs_welcome_body;

typedef struct {
    uint32_t first, ranks, allowance, policy;
} gs_welcome_site;

typedef struct {
    int32_t status, signal;
} gs_exit_body;

typedef struct {
    uint64_t context;
    int64_t tag;
    uint64_t total;
    uint32_t eager, id;
    int32_t source;
    uint32_t zero;
} gs_envelope_body;

/* DATA gives an offset, MATCHED the bytes taken. */
typedef struct {
    uint32_t id, zero;
    uint64_t bytes;
} gs_position_body;

typedef struct {
    uint32_t credit;
    int32_t window;
} gs_credit_body;

typedef struct {
    uint32_t sender, held, wanted;
} gs_want_body;

typedef struct {
    uint32_t sender, bytes;
} gs_grant_body;
