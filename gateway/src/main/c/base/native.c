#include "base/native.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

gs_native_functions native;

static void resolve(void) {
#define GS_NATIVE(member, symbol) *(void **)&native.member = dlsym(RTLD_NEXT, #symbol);
#include "generated/native_functions.h"
#undef GS_NATIVE
}

const gs_native_functions *gs_native(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve);
    return &native;
}

/* Looks in one loaded object and its dependencies, for a function that this library leaves alone.
 */
static const char *mpi_behind(const char *object) {
    void *handle = dlopen(object, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return NULL;
    Dl_info found;
    /* The recorder has every function, and is no MPI. */
    void *function = dlsym(handle, "gridspan_mark_1") ? NULL : dlsym(handle, "PMPI_Get_version");
    dlclose(handle);
    return function && dladdr(function, &found) ? found.dli_fname : NULL;
}

const char *gs_native_rival(const char **ours) {
    Dl_info self;
    *ours = dladdr(&native, &self) ? mpi_behind(self.dli_fname) : NULL;
    struct link_map *object = NULL;
    if (!*ours || dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &object) != 0) return NULL;
    for (; object; object = object->l_next) {
        const char *theirs = object->l_name[0] ? mpi_behind(object->l_name) : NULL;
        if (theirs && strcmp(theirs, *ours) != 0) return theirs;
    }
    return NULL;
}
