#include "record/callers.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/native.h"

typedef enum {
    PROGRAM = 1,
    /* A Fortran binding, passing on the call that it is the binding of, or making another. */
    BINDING,
    BINDINGS_HELPER,
    /* A library that counts as the MPI's while the MPI is running, and else as the program's. */
    MPI_LIBRARY,
    GRIDSPAN,
} caller;

enum { CALLER_BITS = 3, KNOWN_BITS = 14, MAX_PROBES = 8 };

/* Return addresses, each with its caller in the low bits. */
static _Atomic uint64_t known[1 << KNOWN_BITS];

typedef struct {
    uintptr_t address, base;
    const char *path;
} loaded_object;

static int find_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    loaded_object *sought = data;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD &&
            sought->address - (object->dlpi_addr + part->p_vaddr) < part->p_memsz) {
            sought->base = object->dlpi_addr;
            sought->path = object->dlpi_name;
            return 1;
        }
    }
    return 0;
}

static loaded_object object_at(uintptr_t address) {
    loaded_object found = {.address = address, .path = ""};
    dl_iterate_phdr(find_object, &found);
    return found;
}

static bool starts_with_any(const char *text, const char *const *starts) {
    while (*starts && strncmp(text, *starts, strlen(*starts))) starts++;
    return *starts != NULL;
}

/* The binding of MPI_Send has a name such as ompi_send_f, PMPI_SEND or pmpir_send_f08ts_. */
static bool is_binding_of(const void *address, const char *function) {
    static const char *const helpers[] = {"Type_", "Comm_", "Cart", "Graph", "Dist_", "Topo", NULL};
    const char *name = strchr(function, '_') + 1;
    Dl_info found;
    /* Those without a name are the ones that take Fortran's arrays. */
    if (!dladdr(address, &found) || !found.dli_sname) return !starts_with_any(name, helpers);
    size_t length = strlen(name);
    if (length > 2 && !strcmp(name + length - 2, "_c")) length -= 2;
    const char *own = strchr(found.dli_sname, '_');
    /* Some of MPI-1 is bound to its successor, as MPI_Address is to MPI_Get_address. */
    return (own && !strncasecmp(own + 1, name, length)) || !starts_with_any(name, helpers);
}

/* libgridspan calls these only in api/fortran_collectives.c, in the place of Open MPI's bindings.
 */
static bool has_stand_in(const char *function) {
    return strcasestr(function, "alltoallw") || strstr(function, "v_init") ||
           strstr(function, "Reduce_scatter_init") || strstr(function, "Ineighbor_allgatherv");
}

static caller identify(const void *address, const char *function) {
    static const char *const bindings[] = {"libmpi_mpifh", "libmpi_usempi", "libmpifort",
                                           "libmpichfort", NULL};
    static const char *const libraries[] = {"libmpi", "libmca", "mca_", "libopen-", NULL};
    loaded_object object = object_at((uintptr_t)address);
    if (!object.path[0]) return PROGRAM;
    if (object.base == object_at((uintptr_t)known).base ||
        object.base == object_at((uintptr_t)native.Init).base)
        return has_stand_in(function) ? MPI_LIBRARY : GRIDSPAN;
    const char *slash = strrchr(object.path, '/'), *file = slash ? slash + 1 : object.path;
    if (starts_with_any(file, bindings))
        return is_binding_of(address, function) ? BINDING : BINDINGS_HELPER;
    return starts_with_any(file, libraries) ? MPI_LIBRARY : PROGRAM;
}

static caller caller_at(const void *address, const char *function) {
    uint64_t key = (uint64_t)(uintptr_t)address << CALLER_BITS;
    size_t home = (size_t)(key * 0x9E3779B97F4A7C15u >> (64 - KNOWN_BITS)), slot = home;
    for (int probe = 0; probe < MAX_PROBES; probe++) {
        slot = (home + (size_t)probe) % (1 << KNOWN_BITS);
        uint64_t entry = atomic_load_explicit(&known[slot], memory_order_relaxed);
        if (!entry) break;
        if ((entry ^ key) >> CALLER_BITS == 0) return (caller)(entry ^ key);
    }
    caller found = identify(address, function);
    atomic_store_explicit(&known[slot], key | found, memory_order_relaxed);
    return found;
}

bool gs_is_programs_call(const void *return_address, const gs_region *called,
                         const gs_region *outer) {
    switch (caller_at(return_address, called->name)) {
    case PROGRAM:
        return true;
    case BINDING:
        /* record/fortran.c may have recorded it already. */
        return !outer || strcmp(outer->name, called->name) != 0;
    case MPI_LIBRARY:
        return !outer;
    default:
        return false;
    }
}
