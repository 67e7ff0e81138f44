/* A program that reads its own executable, which usually lies outside the served folders. Every
 * rank has that file, so no proxy needs to serve it. */
#pragma once

#include "io/file.h"

/* Collective. False unless the file is for reading, and the name is that of each rank's program. */
bool gs_own_program_open(gs_file *file, const char *name);

/* Answers in place of a gateway. */
gs_fault gs_own_program_ask(const gs_file *file, gs_file_op op, int64_t *value);
