/* Keys, and the attributes of communicators. */
#include <limits.h>

#include "base/errors.h"
#include "solo/codes.h"
#include "solo/comm.h"
#include "solo/handle.h"

typedef struct {
    int number;
    MPI_Comm_copy_attr_function *on_copy;
    MPI_Comm_delete_attr_function *on_delete;
    void *state;
    int references; /* its attributes, and the program until it frees the key */
    bool freed;
} keyval;

typedef struct {
    gs_node node;
    keyval *key;
    void *value;
} attribute;

static gs_map keys;

static keyval *key_of(int number) { return gs_map_get(&keys, GS_KEY(number)); }

static void release(keyval *key) {
    if (--key->references == 0) free(gs_map_remove(&keys, GS_KEY(key->number)));
}

static int bad_key(MPI_Comm comm, int number) {
    return gs_raise(comm, MPI_ERR_KEYVAL, "the program has no key %d", number);
}

static attribute *find(const solo_comm *comm, const keyval *key) {
    GS_LIST_EACH (node, &comm->attributes)
        if (GS_ITEM(node, attribute, node)->key == key) return GS_ITEM(node, attribute, node);
    return NULL;
}

static void add(solo_comm *comm, keyval *key, void *value) {
    attribute *added = gs_alloc(sizeof *added);
    *added = (attribute){.key = key, .value = value};
    key->references++;
    gs_list_append(&comm->attributes, &added->node);
}

static int drop(solo_comm *comm, attribute *old) {
    keyval *key = old->key;
    int error =
        key->on_delete ? key->on_delete(comm->handle, key->number, old->value, key->state) : 0;
    if (error) return gs_raise(comm->handle, error, "an attribute's delete function failed");
    gs_list_remove(&comm->attributes, &old->node);
    free(old);
    release(key);
    return MPI_SUCCESS;
}

int solo_attributes_copy(const solo_comm *from, solo_comm *to) {
    for (gs_node *node = from->attributes.first; node; node = node->next) {
        const attribute *old = GS_ITEM(node, attribute, node);
        keyval *key = old->key;
        if (!key->on_copy) continue;
        void *copy = NULL;
        int copied = 0;
        int error = key->on_copy(from->handle, key->number, key->state, old->value, &copy, &copied);
        if (error) return gs_raise(from->handle, error, "an attribute's copy function failed");
        if (copied) add(to, key, copy);
    }
    return MPI_SUCCESS;
}

int solo_attributes_delete(solo_comm *comm) {
    int error = MPI_SUCCESS;
    while (!error && comm->attributes.last)
        error = drop(comm, GS_ITEM(comm->attributes.last, attribute, node));
    return error;
}

int solo_copy_value(MPI_Comm comm, int key, void *state, void *value, void *copy, int *copied) {
    (void)comm, (void)key, (void)state;
    *(void **)copy = value;
    *copied = 1;
    return MPI_SUCCESS;
}

int solo_Comm_create_keyval(MPI_Comm_copy_attr_function *on_copy,
                            MPI_Comm_delete_attr_function *on_delete, int *number, void *state) {
    keyval *key = gs_alloc(sizeof *key);
    *number = (int)(uintptr_t)solo_handle_new(&keys, key);
    *key = (keyval){*number, on_copy, on_delete, state, .references = 1};
    return MPI_SUCCESS;
}

int solo_Comm_free_keyval(int *number) {
    keyval *key = key_of(*number);
    if (!key || key->freed) return bad_key(MPI_COMM_WORLD, *number);
    key->freed = true;
    release(key);
    *number = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}

int solo_Comm_delete_attr(MPI_Comm handle, int number) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    if (!key_of(number)) return bad_key(handle, number);
    attribute *old = find(comm, key_of(number));
    return old ? drop(comm, old) : MPI_SUCCESS;
}

int solo_Comm_set_attr(MPI_Comm handle, int number, void *value) {
    keyval *key = key_of(number);
    if (key && key->freed) return bad_key(handle, number);
    int error = solo_Comm_delete_attr(handle, number);
    if (!error) add(solo_comm_of(handle), key, value);
    return error;
}

/* libgridspan replaces those that are about the whole job. */
static const int *predefined(int number) {
    static const int values[] = {
        [MPI_TAG_UB] = INT_MAX,    [MPI_HOST] = MPI_PROC_NULL, [MPI_IO] = MPI_ANY_SOURCE,
        [MPI_WTIME_IS_GLOBAL] = 0, [MPI_UNIVERSE_SIZE] = 1,    [MPI_APPNUM] = 0};
    if (number == MPI_LASTUSEDCODE) return &solo_last_code;
    return number >= MPI_TAG_UB && number <= MPI_APPNUM ? &values[number] : NULL;
}

int solo_Comm_get_attr(MPI_Comm handle, int number, void *value, int *found) {
    solo_comm *comm = solo_comm_of(handle);
    if (!comm) return solo_bad_comm(handle);
    if (predefined(number)) {
        *(const int **)value = predefined(number);
        *found = 1;
        return MPI_SUCCESS;
    }
    if (!key_of(number)) return bad_key(handle, number);
    const attribute *present = find(comm, key_of(number));
    if (present) *(void **)value = present->value;
    *found = present != NULL;
    return MPI_SUCCESS;
}
