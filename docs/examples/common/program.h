/* What both workloads need of any program: memory, shares of a range, and a way to give up. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stddef.h>

enum { FAILED = 1, WRONG_CALL = 2 };

#define PI 3.14159265358979323846

/* Joins MPI. The name starts every message. */
void program_start(const char *name, int *argc, char ***argv);

const char *program_name(void);

/* Prints at rank 0 only. */
void say(const char *format, ...);

/* Ends the program with one message. Every rank that is still at work must call it. */
_Noreturn void give_up(int status, const char *format, ...);

/* Zeroed memory. Without it, the job is aborted. */
void *allocate(size_t count, size_t size);

/* The name under which a file is written until it is complete. The caller frees it. */
char *draft_name(const char *name);

/* Where a part begins, when the first parts take one item more than the others. */
int share_start(int items, int parts, int part);

#endif
