/* The system calls that would change a file, and those that have nothing to do. */
#include <errno.h>

#include "portable/wasi.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define ANSWER(name, result, ...)                                                                  \
    int GS_SYSTEM_CALL(name)(__VA_ARGS__) { return result; }

ANSWER(fd_advise, 0, int file, int64_t offset, int64_t bytes, int advice)
ANSWER(fd_datasync, 0, int file)
ANSWER(fd_sync, 0, int file)

ANSWER(fd_allocate, EROFS, int file, int64_t offset, int64_t bytes)
ANSWER(fd_filestat_set_size, EROFS, int file, int64_t size)
ANSWER(fd_filestat_set_times, EROFS, int file, int64_t read, int64_t written, int flags)
ANSWER(fd_pwrite, EROFS, int file, void *parts, int count, int64_t offset, void *total)
ANSWER(path_create_directory, EROFS, int folder, char *path, int length)
ANSWER(path_filestat_set_times, EROFS, int folder, int lookup, char *path, int length, int64_t read,
       int64_t written, int flags)
ANSWER(path_link, EROFS, int folder, int lookup, char *path, int length, int new_folder,
       char *new_path, int new_length)
ANSWER(path_remove_directory, EROFS, int folder, char *path, int length)
ANSWER(path_rename, EROFS, int folder, char *path, int length, int new_folder, char *new_path,
       int new_length)
ANSWER(path_symlink, EROFS, char *target, int target_length, int folder, char *path, int length)
ANSWER(path_unlink_file, EROFS, int folder, char *path, int length)
