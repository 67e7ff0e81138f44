#include "solo/codes.h"

#include <stdio.h>
#include <string.h>

#include "base/errors.h"

#define TEXT(class, text) [class] = #class ": " text

static const char *const texts[] = {
    TEXT(MPI_SUCCESS, "no error"),
    TEXT(MPI_ERR_BUFFER, "invalid buffer"),
    TEXT(MPI_ERR_COUNT, "invalid count"),
    TEXT(MPI_ERR_TYPE, "invalid or uncommitted datatype"),
    TEXT(MPI_ERR_TAG, "invalid tag"),
    TEXT(MPI_ERR_COMM, "invalid communicator"),
    TEXT(MPI_ERR_RANK, "invalid rank"),
    TEXT(MPI_ERR_REQUEST, "invalid request"),
    TEXT(MPI_ERR_ROOT, "invalid root"),
    TEXT(MPI_ERR_GROUP, "invalid group"),
    TEXT(MPI_ERR_OP, "invalid operation, or one that the datatype lacks"),
    TEXT(MPI_ERR_TOPOLOGY, "invalid topology"),
    TEXT(MPI_ERR_DIMS, "invalid dimensions"),
    TEXT(MPI_ERR_ARG, "invalid argument"),
    TEXT(MPI_ERR_UNKNOWN, "unknown error"),
    TEXT(MPI_ERR_TRUNCATE, "message truncated"),
    TEXT(MPI_ERR_OTHER, "other error"),
    TEXT(MPI_ERR_INTERN, "internal error"),
    TEXT(MPI_ERR_IN_STATUS, "the error code is in the status"),
    TEXT(MPI_ERR_PENDING, "pending request"),
    TEXT(MPI_ERR_KEYVAL, "invalid key"),
    TEXT(MPI_ERR_NO_MEM, "out of memory"),
    TEXT(MPI_ERR_CONVERSION,
         "a value does not fit the 4 bytes that a long has on a portable rank; use int64_t"),
    TEXT(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    TEXT(MPI_ERR_LASTCODE, "last error code"),
};

typedef struct {
    int class;
    char *text;
} added_code;

int solo_last_code = MPI_ERR_LASTCODE;
static added_code *added;

/* NULL for a predefined or unknown code. */
static added_code *added_as(int code) {
    return code > MPI_ERR_LASTCODE && code <= solo_last_code ? &added[code - MPI_ERR_LASTCODE - 1]
                                                             : NULL;
}

static int check_code(int code) {
    if (code >= 0 && code <= solo_last_code) return MPI_SUCCESS;
    return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "%d is no error code", code);
}

static int add(int class) {
    added = gs_resize(added, (size_t)(++solo_last_code - MPI_ERR_LASTCODE), sizeof *added);
    *added_as(solo_last_code) = (added_code){.class = class};
    return solo_last_code;
}

int solo_Add_error_class(int *class) {
    *class = add(solo_last_code + 1);
    return MPI_SUCCESS;
}

int solo_Add_error_code(int class, int *code) {
    int error = check_code(class);
    if (!error) *code = add(class);
    return error;
}

int solo_Add_error_string(int code, const char *text) {
    added_code *known = added_as(code);
    if (!known) return gs_raise(MPI_COMM_WORLD, MPI_ERR_ARG, "the code %d was not added", code);
    known->text = strcpy(gs_resize(known->text, strlen(text) + 1, 1), text);
    return MPI_SUCCESS;
}

int solo_Error_class(int code, int *class) {
    /* A fatal handler asks about whatever code it was given, so this must not raise another. */
    *class = added_as(code)                          ? added_as(code)->class
             : code >= 0 && code <= MPI_ERR_LASTCODE ? code
                                                     : MPI_ERR_UNKNOWN;
    return MPI_SUCCESS;
}

int solo_Error_string(int code, char *text, int *length) {
    const added_code *known = added_as(code);
    int class;
    solo_Error_class(code, &class);
    snprintf(text, MPI_MAX_ERROR_STRING, "%s",
             !known        ? texts[class]
             : known->text ? known->text
                           : "");
    *length = (int)strlen(text);
    return MPI_SUCCESS;
}
